<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skipstone</groupId>
    <artifactId>skipstone-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>skipstone-scan</artifactId>
  <description>From a ScanPlan to batches, in parallel; the API that needs no SQL.</description>

  <properties>
    <module.name>scan</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.skipstone</groupId>
      <artifactId>skipstone-planner</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.skipstone</groupId>
      <artifactId>skipstone-delta</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.skipstone</groupId>
      <artifactId>skipstone-s3</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.skipstone</groupId>
      <artifactId>skipstone-delta</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>com.googlecode.fmpp-maven-plugin</groupId>
        <artifactId>fmpp-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-sources</phase>
            <goals>
              <goal>generate</goal>
            </goals>
            <configuration>
              <cfgFile>${project.basedir}/src/main/codegen/config.fmpp</cfgFile>
              <templateDirectory>${project.basedir}/src/main/codegen/templates</templateDirectory>
              <outputDirectory>${project.build.directory}/generated-sources/packed</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
