<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>weir-agent</artifactId>
  <name>Weir agent</name>
  <description>The jar for -javaagent.</description>

  <!-- All are optional, since the jar carries them inside. -->
  <dependencies>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-annotations</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-servlet-filter</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>${asm.version}</version>
      <optional>true</optional>
    </dependency>

    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>weir-agent</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The last build left the finished agent under this name. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <id>payload</id>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/payload.jar</outputFile>
              <filters combine.children="append">
                <filter>
                  <artifact>dev.weir:weir-servlet-filter</artifact>
                  <excludes>
                    <exclude>META-INF/services/**</exclude>
                    <exclude>dev/weir/servlet/**</exclude>
                    <exclude>dev/weir/internal/servlet/javax/**</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <!-- Renames the payload, so that no class loader or scanner but PayloadLoader finds it. -->
          <execution>
            <id>agent</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="out" value="${project.build.directory}"/>
                <delete dir="${out}/agent" quiet="true"/>
                <unzip src="${out}/payload.jar" dest="${out}/agent/weir-agent">
                  <patternset excludes="**/agent/entry/**,META-INF/MANIFEST.MF"/>
                  <firstmatchmapper>
                    <globmapper from="*.class" to="*.classdata"/>
                    <identitymapper/>
                  </firstmatchmapper>
                </unzip>
                <!-- The entry point must load on an old Java, to say that it is too old. -->
                <javac srcdir="${project.build.sourceDirectory}" includes="**/entry/P*.java" sourcepath=""
                       destdir="${out}/agent" release="8" debug="true" includeantruntime="false"
                       classpath="${org.jspecify:jspecify:jar}">
                  <compilerarg value="-Xlint:-options"/>
                </javac>
                <delete file="${out}/weir-agent.jar" quiet="true"/>
                <jar destfile="${out}/weir-agent.jar" basedir="${out}/agent" modificationtime="2026-12-25T00:00:00+0000">
                  <manifest>
                    <attribute name="Premain-Class" value="dev.weir.internal.agent.entry.Premain"/>
                    <attribute name="Implementation-Version" value="${project.version}"/>
                    <attribute name="Created-By" value="Weir"/>
                  </manifest>
                </jar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
