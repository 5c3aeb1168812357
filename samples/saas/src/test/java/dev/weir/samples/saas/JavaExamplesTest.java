package dev.weir.samples.saas;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import dev.weir.testkit.Manual;
import dev.weir.testkit.Manual.Example;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever Java a reader copies from the manual must compile as it stands. */
class JavaExamplesTest {
  private static final Pattern IMPORT = Pattern.compile("(?m)^ *import .*;");
  private static final String DEFAULT_IMPORTS =
      """
      import static dev.weir.annotation.RateLimit.Algorithm.*;
      import dev.weir.*;
      import dev.weir.annotation.*;
      import dev.weir.servlet.*;
      import jakarta.servlet.*;
      import jakarta.servlet.http.*;
      import java.nio.file.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.function.*;
      import org.springframework.boot.web.servlet.*;
      import org.springframework.context.annotation.*;
      import org.springframework.core.Ordered;
      """;

  /** What the examples take to be the reader's own. */
  private static final String SURROUNDINGS =
      """
      abstract class Application {
        Weir weir;
        HttpServletRequest request;
        ServletContext servletContext;
        String user;
        List<Object> orders;
        abstract void export(String user);
      }
      abstract class Example extends Application {
      """;

  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

  @AutoClose
  private static final JavaFileManager FILES = JAVAC.getStandardFileManager(null, null, null);

  static List<Example> examples() {
    return Manual.examples("java");
  }

  @ParameterizedTest
  @MethodSource("examples")
  void everyJavaExampleCompiles(Example example) throws IOException {
    assertThat(mistakes(example)).isEmpty();
  }

  @Test
  void aMistakeIsReportedAtItsLineInThePage() throws IOException {
    Example example = new Example("page.md", 10, "weir.stock(\"a\");\nweir.shelf(\"a\");\n");

    assertThat(mistakes(example))
        .singleElement()
        .asString()
        .startsWith("page.md:12: ")
        .contains("shelf");
  }

  private static List<String> mistakes(Example example) throws IOException {
    String statements = source(example, "void run() throws Exception {", "}");
    // The method is for an example that consists of annotations.
    String members = source(example, "", "abstract void annotated();");
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    task(syntaxErrors(statements) <= syntaxErrors(members) ? statements : members, found).analyze();
    return found.getDiagnostics().stream()
        .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
        .map(
            each ->
                example.page() + ":" + each.getLineNumber() + ": " + each.getMessage(Locale.ROOT))
        .toList();
  }

  /** All that goes before the example shares the first line, so javac's lines are the page's. */
  private static String source(Example example, String before, String after) {
    String imports =
        IMPORT.matcher(example.text()).results().map(MatchResult::group).collect(joining());
    String head = (imports + DEFAULT_IMPORTS + SURROUNDINGS + before).replace('\n', ' ');
    return head + IMPORT.matcher(example.atItsLine()).replaceAll("") + after + "}";
  }

  private static int syntaxErrors(String source) throws IOException {
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    task(source, found).parse();
    return found.getDiagnostics().size();
  }

  private static JavacTask task(String source, DiagnosticCollector<JavaFileObject> found) {
    JavaFileObject file =
        new SimpleJavaFileObject(URI.create("string:///Example.java"), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return source;
          }
        };
    List<String> options = List.of("-proc:none", "-cp", System.getProperty("java.class.path"));
    return (JavacTask) JAVAC.getTask(null, FILES, found, options, null, List.of(file));
  }
}
