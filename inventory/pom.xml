<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>larder-inventory</artifactId>
  <name>Larder inventory</name>
  <description>Stock that is not sold twice.</description>

  <properties>
    <module.name>dev.larder.inventory</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-sharding</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Points exec:java at the program that measures the figures in docs/inventory.md. -->
    <profile>
      <id>measure</id>
      <properties>
        <exec.skip>false</exec.skip>
        <exec.mainClass>dev.larder.inventory.Measurements</exec.mainClass>
        <exec.classpathScope>test</exec.classpathScope>
        <exec.cleanupDaemonThreads>false</exec.cleanupDaemonThreads>
      </properties>
    </profile>
  </profiles>
</project>
