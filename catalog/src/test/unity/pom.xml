<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.skipstone</groupId>
  <artifactId>unity-server</artifactId>
  <version>0</version>
  <description>The class path of the server in UnityServerTest, whose libraries clash with ours.</description>

  <dependencies>
    <dependency>
      <groupId>io.unitycatalog</groupId>
      <artifactId>unitycatalog-server</artifactId>
      <version>0.6.0</version>
    </dependency>
  </dependencies>
</project>
