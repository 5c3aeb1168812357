package dev.weir.internal.rules.request;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A multipart form that the server leaves to the application. Libraries forgive different mistakes
 * in one, and then find different fields. So this takes only what they all read alike.
 */
public final class Multipart {
  private static final String CRLF = "\r\n";
  private static final Pattern HEADER = Pattern.compile("([\\w-]+):([^\r\n]*)");
  private static final Pattern PARAMETER =
      Pattern.compile("\\G *; *([\\w*-]+)=(?:\"((?:\\\\\"|[^\"])*+)\"|([^\\s\";,]+))");

  /** What some libraries unescape or decode in a name or a boundary, and others keep. */
  private static final Pattern ESCAPE = Pattern.compile("\\\\|=\\?");

  private Multipart() {}

  /**
   * A field or a file.
   *
   * @param headers by their names in any letter case
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Part(
      String name, @Nullable String fileName, Map<String, String> headers, byte[] content) {
    /** What it says of its content. */
    public ContentType type() {
      return ContentType.of(List.of(headers.getOrDefault("Content-Type", "")));
    }

    /** Whether its content is meant as it stands, with no encoding to undo and no parts inside. */
    public boolean isLiteral() {
      return headers.getOrDefault("Content-Transfer-Encoding", "8bit").matches("(?i)[78]bit|binary")
          && !type().isMultipart();
    }
  }

  /**
   * The parts of a body.
   *
   * @throws IllegalArgumentException if it is malformed, or could be read in another way
   */
  public static List<Part> parse(String contentType, byte[] body) {
    String boundary = parameters(contentType).getOrDefault("boundary", "");
    require(!boundary.isBlank() && boundary.length() <= 200 && !ESCAPE.matcher(boundary).find());
    String[] pieces = new String(body, ISO_8859_1).split(Pattern.quote("--" + boundary), -1);
    require(
        pieces.length > 1 && isPreamble(pieces[0]) && pieces[pieces.length - 1].startsWith("--"));
    List<Part> parts = new ArrayList<>();
    for (int i = 1; i < pieces.length - 1; i++) {
      parts.add(part(pieces[i]));
    }
    return parts;
  }

  /** Text before the first boundary is passed over, unless a library could take it for a part. */
  private static boolean isPreamble(String text) {
    return text.isBlank() || (text.endsWith(CRLF) && text.indexOf(':') < 0);
  }

  /** Reads what stands between two boundaries, with the line ends that belong to those. */
  private static Part part(String piece) {
    int blankLine = piece.indexOf(CRLF + CRLF);
    int start = blankLine + 2 * CRLF.length();
    int end = piece.length() - CRLF.length();
    require(piece.startsWith(CRLF) && piece.endsWith(CRLF) && blankLine > 0 && start <= end);
    String head = new String(piece.substring(CRLF.length(), blankLine).getBytes(ISO_8859_1), UTF_8);
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line : head.split(CRLF, -1)) {
      Matcher header = HEADER.matcher(line);
      require(header.matches() && headers.put(header.group(1), header.group(2).trim()) == null);
    }
    Map<String, String> disposition = parameters(headers.getOrDefault("Content-Disposition", ""));
    String name = disposition.getOrDefault("name", "");
    require(!ESCAPE.matcher(name).find() && !disposition.containsKey("name*"));
    return new Part(
        name,
        disposition.get("filename"),
        headers,
        piece.substring(start, end).getBytes(ISO_8859_1));
  }

  private static Map<String, String> parameters(String header) {
    int end = header.indexOf(';');
    require(end > 0);
    Map<String, String> parameters = new HashMap<>();
    Matcher next = PARAMETER.matcher(header).region(end, header.length());
    while (next.find()) {
      String value = next.group(2) == null ? next.group(3) : next.group(2);
      // A library that knows no escaped quote must find no further parameter after one.
      require(!value.contains("\"") || value.indexOf(';') < 0);
      require(parameters.put(next.group(1).toLowerCase(Locale.ROOT), value) == null);
      end = next.end();
    }
    require(header.substring(end).matches("[ ;]*"));
    return parameters;
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException("the multipart form is malformed");
    }
  }
}
