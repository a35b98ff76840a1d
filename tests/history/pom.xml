<?xml version="1.0" encoding="UTF-8"?>
<!--
  Names the real HDFS and YARN that jobs are run on. `./run` copies their jars into build/yarn.
  The shaded twin, hadoop-client-minicluster, has neither MapReduce's application master nor its shuffle service.
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>mrlab</groupId>
  <artifactId>cluster-for-tests</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-minicluster</artifactId>
      <version>3.4.2</version>
    </dependency>
    <!-- MiniDFSCluster loads classes of these two, and does not declare them. -->
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
      <version>4.11.0</version>
    </dependency>
  </dependencies>
</project>
