package dev.weir.internal.cli.formats;

import dev.weir.internal.rules.request.UrlEncoded;
import java.util.List;

/**
 * Reads the W3C extended format of IIS, CloudFront and Tomcat, whose #Fields line names the
 * columns.
 */
final class W3cSyntax implements Syntax {
  private static final String FIELDS = "#Fields:";

  private List<String> columns = List.of();
  private boolean isCloudFront;

  @Override
  public String name() {
    return isCloudFront ? "W3C (CloudFront)" : "W3C";
  }

  @Override
  public boolean takeDirective(String line) {
    if (line.startsWith(FIELDS)) {
      columns = List.of(line.substring(FIELDS.length()).strip().split("\\s+", -1));
      isCloudFront = columns.stream().anyMatch(column -> column.startsWith("x-edge-"));
    }
    return line.startsWith("#");
  }

  @Override
  public boolean split(String line, Sink fields) {
    char separator = line.indexOf('\t') < 0 ? ' ' : '\t';
    int at = 0;
    for (String column : columns) {
      if (at > line.length()) {
        return false;
      }
      int end = line.indexOf(separator, pastQuotes(line, at));
      end = end < 0 ? line.length() : end;
      if (fields.wants(column)) {
        fields.put(column, decode(column, line.substring(at, end)));
      }
      at = end + 1;
    }
    return at > line.length();
  }

  /** Tomcat puts a header in quotes, and doubles a quote inside it. */
  private int pastQuotes(String line, int start) {
    int at = start;
    while (!isCloudFront && line.startsWith("\"", at) && line.indexOf('"', at + 1) > 0) {
      at = line.indexOf('"', at + 1) + 1;
    }
    return at;
  }

  private String decode(String column, String value) {
    if (isCloudFront) {
      return UrlEncoded.decodeSegment(value);
    }
    if (value.length() > 1 && value.startsWith("\"") && value.endsWith("\"")) {
      return value.substring(1, value.length() - 1).replace("\"\"", "\"");
    }
    // IIS writes a plus for each space. In a user agent that is nearly always what it was.
    return column.equalsIgnoreCase("cs(User-Agent)")
        ? value.replace('+', ' ')
        : value.replace(",+", ", ").replace(";+", "; ");
  }
}
