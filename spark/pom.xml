<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.accio</groupId>
    <artifactId>accio</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>accio-spark</artifactId>
  <description>Runs a plan in Spark, whose executors read the sources.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.accio</groupId>
      <artifactId>accio-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.accio</groupId>
      <artifactId>accio-transfer</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.accio</groupId>
      <artifactId>accio-workload</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <!-- What Spark's own launcher gives its JVMs. -->
    <spark.jvm>-Dio.netty.tryReflectionSetAccessible=true --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.util.concurrent=ALL-UNNAMED --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED</spark.jvm>
  </properties>

  <build>
    <finalName>accio-spark</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The second compiler never earns its keep on queries this small. -->
          <argLine>-Duser.timezone=America/New_York -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m ${spark.jvm}</argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- One jar for spark-submit, with the libraries that Spark does not bring. -->
    <profile>
      <id>spark-jar</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-shade-plugin</artifactId>
            <version>3.6.2</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>shade</goal>
                </goals>
                <configuration>
                  <outputFile>${project.build.directory}/accio-spark-all.jar</outputFile>
                  <createDependencyReducedPom>false</createDependencyReducedPom>
                  <artifactSet>
                    <excludes>
                      <exclude>com.fasterxml.jackson.*:*</exclude>
                      <exclude>org.apache.arrow:arrow-format</exclude>
                      <exclude>org.apache.arrow:arrow-memory-*</exclude>
                      <exclude>org.apache.arrow:arrow-vector</exclude>
                      <exclude>org.codehaus.janino:*</exclude>
                      <exclude>org.slf4j:*</exclude>
                    </excludes>
                  </artifactSet>
                  <!-- Spark's come first on the class path, and are older. -->
                  <relocations>
                    <relocation>
                      <pattern>com.zaxxer.hikari</pattern>
                      <shadedPattern>io.accio.shaded.hikari</shadedPattern>
                    </relocation>
                  </relocations>
                  <filters>
                    <filter>
                      <artifact>*:*</artifact>
                      <excludes>
                        <exclude>META-INF/*.SF</exclude>
                        <exclude>META-INF/*.RSA</exclude>
                        <exclude>META-INF/*.DSA</exclude>
                        <exclude>**/module-info.class</exclude>
                      </excludes>
                    </filter>
                  </filters>
                  <transformers>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                  </transformers>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- scripts/bench runs its Spark contestants from these copies. -->
    <profile>
      <id>harness</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/harness</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
