package dev.weir.agent;

import static dev.weir.agent.Launch.AGENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.agent.Launch.Output;
import dev.weir.agent.programs.EarlierAgent;
import dev.weir.agent.programs.LoadedEarly;
import dev.weir.testkit.Jdks;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.ClassReader;

/** Limits apply to the classes that the JVM had loaded when the agent started. */
class LoadedEarlyIT {
  private static final List<String> LIMITED =
      List.of(
          "annotated 2",
          "composed 3",
          "inherited 4",
          "named 5",
          "proxied 6",
          "parameter order",
          "parameter url");

  private static String weir;
  private static Path jar;

  /** An AOT cache takes classes only from jars. */
  @BeforeAll
  static void pack(@TempDir Path directory) throws IOException {
    String rules = "limits: {named: {methods: '*.LoadedEarly.Named#run', rate: 5/h, key: global}}";
    weir = AGENT + "=" + Files.writeString(directory.resolve("weir.yaml"), rules);
    Path manifest =
        Files.writeString(
            directory.resolve("manifest"),
            "Premain-Class: " + EarlierAgent.class.getName() + "\nCan-Retransform-Classes: true\n");
    jar = directory.resolve("program.jar");
    String[] words = {
      "cfm", jar.toString(), manifest.toString(), "-C", "target/test-classes", "dev"
    };
    assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, words))
        .isZero();
  }

  @Test
  void theClassesOfAnAotCacheAreLimited() {
    Optional<Path> java = Jdks.atLeast(25);
    assumeTrue(java.isPresent(), "left out by -Djdk25.home=none");
    Path cache = jar.resolveSibling("program.aot");
    Path log = jar.resolveSibling("loaded.log");
    String[] program = {
      "--add-modules=java.instrument",
      "-cp",
      jar + File.pathSeparator + Launch.ANNOTATIONS,
      LoadedEarly.class.getName()
    };
    assertThat(new Launch(java.get(), "-XX:AOTCacheOutput=" + cache).with(program).run().printed())
        .contains("annotated 10");

    Output output =
        new Launch(java.get(), weir, "-XX:AOTMode=on", "-XX:AOTCache=" + cache)
            .with("-Xlog:class+load:file=" + log)
            .with(program)
            .run();

    assertThat(log).content().contains("LoadedEarly$Annotated source: shared objects file");
    assertLimitedWithOneLine(output);
  }

  @ParameterizedTest
  @MethodSource("dev.weir.agent.NoHarmIT#javas")
  void theClassesOfAnEarlierAgentAreLimitedAndChargedOnceWhenItRetransformsThem(Path java) {
    assertLimitedWithOneLine(new Launch(java, "-javaagent:" + jar, weir).run(EarlierAgent.class));
  }

  @Test
  void aClassThatTheJvmRefusesToChangeIsReportedAndTheOthersAreLimited() throws URISyntaxException {
    Path asm =
        Path.of(ClassReader.class.getProtectionDomain().getCodeSource().getLocation().toURI());

    Output output =
        new Launch("-javaagent:" + jar + "=Composed", weir)
            .library(asm.toString())
            .run(LoadedEarly.class);

    assertThat(output.printed())
        .startsWith("annotated 2", "composed 10", "inherited 4", "named 5", "proxied 6");
    assertThat(output.err())
        .filteredOn(line -> !line.startsWith("INFO Weir agent started"))
        .singleElement()
        .asString()
        .startsWith("WARN Weir does not enforce the limits in " + LoadedEarly.class.getName())
        .contains("$Composed: the class was loaded before the agent", "attempted to change");
  }

  @Test
  void anOrdinaryStartRetransformsNothing() {
    // The JVM would log each retransformed class among the program's output.
    assertLimitedWithOneLine(new Launch(weir, "-Xlog:redefine+class+load").run(LoadedEarly.class));
  }

  private static void assertLimitedWithOneLine(Output output) {
    assertThat(output.printed()).isEqualTo(LIMITED);
    assertThat(output.err()).singleElement().asString().contains("Weir agent started");
  }
}
