<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.accio</groupId>
    <artifactId>accio</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>accio-workload</artifactId>
  <description>Benchmark data, table layouts and throwaway servers.</description>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <!-- Only the benchmark harness needs it, and the command's archive must not get it. -->
    <dependency>
      <groupId>io.trino.tpcds</groupId>
      <artifactId>tpcds</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- A second jar for the accio command, whose demo only loads TPC-H into two files. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>demo</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>demo</classifier>
              <includes>
                <include>io/accio/workload/BenchmarkQuery*</include>
                <include>io/accio/workload/Layout*</include>
                <include>io/accio/workload/Loader*</include>
                <include>io/accio/workload/TableDefinition*</include>
                <include>io/accio/workload/Workload*</include>
                <include>io/accio/workload/server/Database*</include>
                <include>io/accio/workload/tpch/</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
