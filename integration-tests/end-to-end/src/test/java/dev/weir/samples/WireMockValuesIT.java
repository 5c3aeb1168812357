package dev.weir.samples;

import dev.weir.samples.harness.Jvm;
import dev.weir.samples.harness.Server;
import dev.weir.samples.harness.WireMockStandalone;
import dev.weir.testkit.http.HttpContract;
import dev.weir.testkit.http.ValueContract;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Under the agent, a program that parses queries and bodies itself, and not by its container. */
class WireMockValuesIT implements ValueContract {
  private static final String STUB =
      """
      {
        "request": {"urlPathPattern": "/contract/seen/%s.*"},
        "response": {"body": "%s", "transformers": ["response-template"]}
      }
      """;
  private static final Map<String, String> TEMPLATES =
      Map.of(
          "query", "{{request.query.user.[0]}}",
          "cost", "{{request.query.user.[0]}}",
          "header", "{{request.headers.X-User.[0]}}",
          "cookie", "{{request.cookies.user.[0]}}",
          "path", "{{request.path.[3]}}",
          "form", "{{formData request.body 'form' urlDecode=true}}{{form.user.[0]}}",
          "multipart", "{{request.parts.user.body}}",
          "json", "{{jsonPath request.body '$.user' default=''}}");

  @AutoClose static Server server;

  @BeforeAll
  static void start(@TempDir Path root) throws IOException, URISyntaxException {
    Path mappings = Files.createDirectory(root.resolve("mappings"));
    for (String source : TEMPLATES.keySet()) {
      Files.writeString(
          mappings.resolve(source + ".json"), STUB.formatted(source, TEMPLATES.get(source)));
    }
    Path rules = Files.writeString(root.resolve("weir.yaml"), HttpContract.rules());
    server = WireMockStandalone.start(new Jvm().agent(rules), root);
  }

  @Override
  public String baseUrl() {
    return "http://127.0.0.1:" + server.port();
  }
}
