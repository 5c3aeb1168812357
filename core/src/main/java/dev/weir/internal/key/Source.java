package dev.weir.internal.key;

import dev.weir.internal.request.Request;
import dev.weir.internal.text.Quoting;
import dev.weir.internal.text.Spelling;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a value is read from, such as {@code ip} or {@code header:X-Api-Key}. */
public final class Source {
  /** What must be at hand before a source can be read. */
  public enum Need {
    NOTHING,
    REQUEST,
    AUTHENTICATED_REQUEST,
    ARGUMENTS
  }

  private enum Kind {
    IP,
    GLOBAL,
    PRINCIPAL,
    HEADER,
    ARG
  }

  public static final Source IP = parse("ip");

  private final String text;
  private final Need need;
  private final Function<Caller, @Nullable String> reader;

  private Source(String text, Need need, Function<Caller, @Nullable String> reader) {
    this.text = text;
    this.need = need;
    this.reader = reader;
  }

  /** Reads {@code kind} or {@code kind:name}. */
  public static Source parse(String written) {
    String[] parts = written.split(":", 2);
    Kind kind = Spelling.choose("key source", parts[0], List.of(Kind.values()));
    String name = parts.length == 2 ? parts[1].strip() : "";
    String text = Spelling.keyword(kind.name()) + (name.isEmpty() ? "" : ":" + name);
    boolean named = kind != Kind.IP && kind != Kind.GLOBAL && kind != Kind.PRINCIPAL;
    if (named == name.isEmpty()) {
      throw new IllegalArgumentException(
          named
              ? Quoting.quote(text) + " needs more, as in header:X-Api-Key or arg:0"
              : Quoting.quote(parts[0]) + " takes nothing after it");
    }
    return switch (kind) {
      case IP -> ofRequest(text, Need.REQUEST, Request::peer);
      case GLOBAL -> new Source(text, Need.NOTHING, caller -> "global");
      case PRINCIPAL -> ofRequest(text, Need.AUTHENTICATED_REQUEST, Request::principal);
      case HEADER -> header(text, name);
      case ARG -> new Source(text, Need.ARGUMENTS, Argument.parse(name)::read);
    };
  }

  /** The value, or null if the caller has none or an empty one. */
  public @Nullable String read(Caller caller) {
    String value = reader.apply(caller);
    return value == null || value.isBlank() ? null : value;
  }

  /** What must be at hand to read it. */
  public Need need() {
    return need;
  }

  @Override
  public String toString() {
    return text;
  }

  private static Source header(String text, String name) {
    if (!name.matches("[\\w!#$%&'*+.^`|~-]+")) {
      throw new IllegalArgumentException(Quoting.quote(name) + " is not the name of a header");
    }
    return ofRequest(
        text, Need.REQUEST, request -> request.headers(name).stream().findFirst().orElse(null));
  }

  private static Source ofRequest(
      String text, Need need, Function<Request, @Nullable String> reader) {
    return new Source(
        text, need, caller -> caller.request() == null ? null : reader.apply(caller.request()));
  }
}
