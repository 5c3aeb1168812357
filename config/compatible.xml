<?xml version="1.0" encoding="UTF-8"?>
<!-- scripts/compatible runs this beside old.jar and new.jar. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.weir</groupId>
  <artifactId>weir-compatible</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <build>
    <plugins>
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
        <version>0.26.5</version>
        <configuration>
          <oldVersion>
            <file><path>${project.basedir}/old.jar</path></file>
          </oldVersion>
          <newVersion>
            <file><path>${project.basedir}/new.jar</path></file>
          </newVersion>
          <parameter>
            <excludes>
              <exclude>dev.weir.internal</exclude>
            </excludes>
            <postAnalysisScript>${project.basedir}/compatible.groovy</postAnalysisScript>
            <skipPomModules>false</skipPomModules>
            <ignoreMissingClasses>true</ignoreMissingClasses>
            <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
            <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
          </parameter>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
