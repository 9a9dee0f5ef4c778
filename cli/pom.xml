<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.accio</groupId>
    <artifactId>accio</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>accio-cli</artifactId>
  <description>The accio command.</description>

  <dependencies>
    <dependency>
      <groupId>io.accio</groupId>
      <artifactId>accio-local-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>io.accio</groupId>
      <artifactId>accio-workload</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
    </dependency>
  </dependencies>
</project>
