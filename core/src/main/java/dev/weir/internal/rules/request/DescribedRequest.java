package dev.weir.internal.rules.request;

import dev.weir.adapter.Call;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A request that a log line or a command line describes, as a container would present it.
 *
 * @param headerLines gives them for a name in any letter case
 * @param given the value of a key source such as {@code claim:org}, if the description has it
 *     outright
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record DescribedRequest(
    String method,
    Target target,
    String peer,
    @Nullable String user,
    Function<String, List<String>> headerLines,
    Map<String, Object> attributes,
    byte[] content,
    Function<String, @Nullable String> given)
    implements Call {
  /** Makes one whose key sources are all read from the request. */
  public DescribedRequest(
      String method,
      Target target,
      String peer,
      @Nullable String user,
      Function<String, List<String>> headerLines,
      Map<String, Object> attributes,
      byte[] content) {
    this(method, target, peer, user, headerLines, attributes, content, source -> null);
  }

  /** What a request line asks for. */
  public record Target(String context, String uri, String path, String query) {
    /** Reads a path or a URL, or gives null if it lies outside the application. */
    public static @Nullable Target parse(String written, String context) {
      String target =
          written.startsWith("/") ? written : written.replaceFirst("^\\w+://[^/?]*/?", "/");
      int mark = target.indexOf('?');
      String uri = mark < 0 ? target : target.substring(0, mark);
      String path =
          uri.indexOf('%') < 0 && uri.indexOf(';') < 0 && !uri.contains("/.") && !uri.contains("//")
              ? uri
              : canonical(uri);
      boolean inside =
          path.startsWith(context)
              && (path.length() == context.length() || path.charAt(context.length()) == '/');
      return inside
          ? new Target(
              context,
              uri,
              path.substring(context.length()),
              mark < 0 ? "" : target.substring(mark + 1))
          : null;
    }

    private static String canonical(String uri) {
      return "/" + String.join("/", Paths.resolveDots(Paths.decode(uri).toList()));
    }
  }

  @Override
  public @Nullable Principal principal() {
    String name = user;
    return name == null ? null : () -> name;
  }

  @Override
  public String contextPath() {
    return target.context();
  }

  @Override
  public String path() {
    return target.path();
  }

  @Override
  public String rawPath() {
    return target.uri();
  }

  @Override
  public String query() {
    return target.query();
  }

  @Override
  public byte @Nullable [] body(int most) {
    return content.length > most ? null : content;
  }

  @Override
  public List<String> headers(String name) {
    return headerLines.apply(name);
  }

  @Override
  public @Nullable Object attribute(String name) {
    return attributes.get(name);
  }

  @Override
  public void setAttribute(String name, Object value) {
    attributes.put(name, value);
  }
}
