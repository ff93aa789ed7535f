<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skipstone</groupId>
    <artifactId>skipstone-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>skipstone-hunt</artifactId>
  <description>The hunt command: rules and indicators over tables, with alerts and a report.</description>

  <properties>
    <module.name>hunt</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.skipstone</groupId>
      <artifactId>skipstone-sigma</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
  </dependencies>
</project>
