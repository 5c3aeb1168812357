package dev.weir.internal.cli.formats;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Reads a line that is a JSON object. A nested field is named by its path, as in {@code
 * request.uri}.
 */
final class JsonSyntax implements Syntax {
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .build();

  /** Caddy's errors and debugging lines describe a request that its access log has too. */
  private static final Pattern CADDY_REMARK =
      Pattern.compile("\\{[^{]*?\"logger\": ?\"http\\.(?:log\\.error|handlers\\.|matchers\\.)");

  @Override
  public boolean takeDirective(String line) {
    return line.startsWith("{\"level\"")
        && !line.contains("\"http.log.access")
        && CADDY_REMARK.matcher(line).lookingAt();
  }

  @Override
  public String name() {
    return "JSON";
  }

  @Override
  public boolean split(String line, Sink fields) {
    if (!line.startsWith("{")) {
      return false;
    }
    try (JsonParser in = PARSERS.createParser(Escapes.asJson(line))) {
      in.nextToken();
      splitObject(in, "", fields);
      return true;
    } catch (IOException notJson) {
      return false;
    }
  }

  private static void splitObject(JsonParser in, String path, Sink fields) throws IOException {
    for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
      String name = path.isEmpty() ? key : path + key;
      JsonToken token = in.nextToken();
      if (token == JsonToken.START_OBJECT) {
        splitObject(in, name + ".", fields);
      } else if (fields.wants(name)) {
        fields.put(name, token == JsonToken.START_ARRAY ? items(in) : in.getValueAsString(""));
      } else {
        in.skipChildren();
      }
    }
  }

  /** Caddy writes the lines of a header as a list. */
  private static String items(JsonParser in) throws IOException {
    StringJoiner items = new StringJoiner(", ");
    while (in.nextToken() != JsonToken.END_ARRAY) {
      items.add(in.getValueAsString(""));
      in.skipChildren();
    }
    return items.toString();
  }
}
