<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hibana</groupId>
  <artifactId>hibana-yarn</artifactId>
  <!-- It goes with the library that it was built beside, and is not published on its own. -->
  <version>0</version>
  <description>Hibana's application master for YARN</description>

  <properties>
    <!-- It runs on the cluster's Java, which is seldom the latest. -->
    <maven.compiler.release>11</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <output>${project.basedir}/../build/yarn</output>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <version>3.5.0</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <directory>${output}</directory>
    <finalName>hibana-yarn</finalName>
    <defaultGoal>compiler:compile jar:jar</defaultGoal>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <!-- Hadoop's classes name annotations that are not in its jar. -->
          <compilerArgs><arg>-Xlint:all,-classfile</arg></compilerArgs>
          <failOnWarning>true</failOnWarning>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <archive><addMavenDescriptor>false</addMavenDescriptor></archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
