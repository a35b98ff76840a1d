<?xml version="1.0" encoding="UTF-8"?>
<!-- Within `mrlab shell`, `ant` makes target/wordcount.jar. -->
<project name="wordcount" default="jar">
  <property environment="env"/>
  <target name="jar">
    <fail unless="env.HADOOP_HOME" message="HADOOP_HOME is not set; start `mrlab shell` first"/>
    <mkdir dir="target/classes"/>
    <javac srcdir="src/main/java" destdir="target/classes" release="17" encoding="UTF-8" debug="true" includeantruntime="false">
      <classpath>
        <fileset dir="${env.HADOOP_HOME}/share/hadoop" includes="common/lib/*.jar"/>
      </classpath>
    </javac>
    <jar destfile="target/wordcount.jar" basedir="target/classes"/>
  </target>
</project>
