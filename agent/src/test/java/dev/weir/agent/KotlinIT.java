package dev.weir.agent;

import static dev.weir.agent.Launch.AGENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.agent.Launch.Output;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The program in src/test/kotlin, as Kotlin's own compiler translates it. */
class KotlinIT {
  private static Output output;

  @BeforeAll
  static void compileAndRun(@TempDir Path classes) {
    String libraries =
        String.join(
            File.pathSeparator,
            "target/kotlin/kotlin-stdlib.jar",
            "target/test-classes",
            Launch.ANNOTATIONS.toString());
    new Launch("-XX:+UseSerialGC", "-cp", "target/kotlin/*")
        .with("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-no-reflect")
        .with("-cp", libraries, "-d", classes.toString(), "src/test/kotlin")
        .run()
        .printed();
    output =
        new Launch(AGENT, "-cp", classes + File.pathSeparator + libraries, "shop.MainKt").run();
  }

  @ParameterizedTest
  @CsvSource({
    "shop.Shop#member(), an inline function",
    "shop.Shop#reified(), an inline function",
    "shop.NeverLoadedKt#topLevel(), an inline function",
    "shop.Shop#suspending(Continuation), a suspend function"
  })
  void aFunctionThatCannotBeLimitedGetsOneWarning(String function, String reason) {
    assertThat(output.err())
        .filteredOn(line -> line.contains(function))
        .singleElement()
        .asString()
        .startsWith("WARN")
        .contains(reason);
  }

  @Test
  void aFunctionThatCallsAnInlineOneOfItsNameIsLimitedWithoutAWarning() {
    assertThat(output.printed()).contains("map 2");
    assertThat(output.err()).noneMatch(line -> line.contains("#map"));
  }

  @Test
  void aPrimitiveParameterImplementsAGenericOne() {
    assertThat(output.printed()).contains("pay 2");
  }
}
