<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skipstone</groupId>
    <artifactId>skipstone-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>skipstone-planner</artifactId>
  <description>From a filter to a ScanPlan: predicates, pruning, indexes, and the seam for table formats.</description>

  <properties>
    <module.name>planner</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.skipstone</groupId>
      <artifactId>skipstone-arrow-io</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.skipstone</groupId>
      <artifactId>skipstone-functions</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.roaringbitmap</groupId>
      <artifactId>RoaringBitmap</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.skipstone</groupId>
      <artifactId>skipstone-arrow-io</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
