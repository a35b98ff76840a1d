<?xml version="1.0"?>
<!-- For ProgramOracle. -->
<configuration>
  <property><name>mapreduce.framework.name</name><value>oracle</value></property>
  <property><name>fs.defaultFS</name><value>hdfs://localhost:9000</value></property>
  <property><name>fs.file.impl</name><value>BlockFileSystem$Local</value></property>
  <property><name>fs.hdfs.impl</name><value>BlockFileSystem</value></property>
  <property><name>fs.hdfs.impl.disable.cache</name><value>true</value></property>
  <property><name>oracle.root</name><value>${oracle.folder}</value></property>
  <property><name>hadoop.tmp.dir</name><value>${oracle.folder}/tmp</value></property>
  <property><name>mapreduce.jobtracker.staging.root.dir</name><value>${oracle.folder}/tmp/staging</value></property>
  <property><name>mapreduce.job.reduce.shuffle.consumer.plugin.class</name><value>OrderedShuffle</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>5</value></property>
  <property><name>mapreduce.client.libjars.wildcard</name><value>false</value></property>
</configuration>
