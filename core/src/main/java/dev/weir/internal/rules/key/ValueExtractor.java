package dev.weir.internal.rules.key;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.request.ContentType;
import dev.weir.internal.rules.request.DescribedRequest;
import dev.weir.internal.rules.request.Hosts;
import dev.weir.internal.rules.request.UrlEncoded;
import dev.weir.internal.support.Quoting;
import dev.weir.internal.support.Spelling;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a value is read from, such as {@code ip} or {@code header:X-Api-Key}. */
public final class ValueExtractor {
  /** The kinds of source. */
  public enum Kind {
    IP,
    GLOBAL,
    PRINCIPAL,
    CLAIM,
    HEADER,
    QUERY,
    COOKIE,
    PATH,
    FORM,
    JSON,
    ATTRIBUTE,
    ARG,
    RESOLVER;

    /** Whether the application provides it, so that it must be read after authentication. */
    public boolean isLate() {
      return this == PRINCIPAL || this == CLAIM || this == ATTRIBUTE || this == RESOLVER;
    }

    private boolean isNamed() {
      return this != IP && this != GLOBAL && this != PRINCIPAL;
    }
  }

  public static final ValueExtractor IP = parse("ip");
  public static final ValueExtractor GLOBAL = parse("global");

  private final Kind kind;
  private final String name;
  private final String written;
  private final Function<InvocationContext, @Nullable String> reader;

  private ValueExtractor(Kind kind, String name) {
    this.kind = kind;
    this.name = name;
    this.written = Spelling.keyword(kind.name()) + (name.isEmpty() ? "" : ":" + name);
    this.reader =
        switch (kind) {
          case IP -> InvocationContext::client;
          case GLOBAL -> invocation -> "global";
          case PRINCIPAL -> ofRequest(request -> Values.text(request.principal()));
          case CLAIM -> new ApplicationValue(toString(), new Claim(name)::read)::read;
          case HEADER ->
              readsHost()
                  ? ofRequest(request -> only(hosts(request, name)))
                  : ofRequest(request -> only(request.headers(name)));
          case QUERY ->
              ofRequest(
                  request ->
                      only(UrlEncoded.values(request.query(), name, StandardCharsets.UTF_8)));
          case COOKIE -> ofRequest(request -> only(cookies(request, name)));
          case PATH -> invocation -> invocation.pathVariables().apply(name);
          case FORM -> invocation -> only(Bodies.formField(invocation, name));
          case JSON -> json(new JsonField(name));
          case ATTRIBUTE ->
              new ApplicationValue(toString(), ApplicationValue.attribute(name))::read;
          case ARG -> new ApplicationValue(toString(), Argument.parse(name)::read)::read;
          case RESOLVER -> new ApplicationValue(toString(), ApplicationValue.resolver(name))::read;
        };
  }

  /** Reads {@code kind} or {@code kind:name}. */
  public static ValueExtractor parse(String written) {
    String[] parts = written.split(":", 2);
    Kind kind = Spelling.choose("key source", parts[0], List.of(Kind.values()));
    String name = parts.length == 2 ? parts[1].strip() : "";
    if (kind.isNamed() == name.isEmpty()) {
      throw new IllegalArgumentException(
          kind.isNamed()
              ? Quoting.quote(Spelling.keyword(kind.name()))
                  + " needs more, as in header:X-Api-Key or arg:0"
              : Quoting.quote(parts[0]) + " takes nothing after it");
    }
    if (name.matches("(?s).*,.*") && kind != Kind.HEADER) {
      throw new IllegalArgumentException(
          Quoting.quote(written) + " looks like several; write them as a list, as in [a, b]");
    }
    return new ValueExtractor(kind, kind == Kind.HEADER ? checkHeader(name) : name);
  }

  /** Checks the name of a header. */
  public static String checkHeader(String name) {
    if (!name.matches("[\\w!#$%&'*+.^`|~-]+")) {
      throw new IllegalArgumentException(Quoting.quote(name) + " is not the name of a header");
    }
    return name;
  }

  /**
   * The value, or null if the caller has none or an empty one.
   *
   * @throws InvalidKeyException if there is one, but it cannot be determined
   */
  public @Nullable String read(InvocationContext invocation) {
    String given =
        kind.isNamed() && invocation.request() instanceof DescribedRequest described
            ? described.given().apply(written)
            : null;
    String value = given == null ? reader.apply(invocation) : given;
    return value == null || value.isBlank() ? null : value;
  }

  /** One spelling for all that HTTP takes for the same value of this source. */
  String usualForm(String value) {
    if (readsHost()) {
      return Hosts.usualForm(value);
    }
    return kind == Kind.HEADER && Credentials.areIn(name) ? Credentials.usualForm(value) : value;
  }

  /** Whether its values are hosts, which it reads in their {@link Hosts#usualForm usual form}. */
  public boolean readsHost() {
    return kind == Kind.HEADER && Hosts.areIn(name);
  }

  /** Whether it would ask for the request's body. */
  public boolean readsBody(Call request) {
    return (kind == Kind.FORM && ContentType.of(request).isForm())
        || (kind == Kind.JSON && !ContentType.of(request).isMultipart());
  }

  /** What kind it is. */
  public Kind kind() {
    return kind;
  }

  /** What follows the colon. */
  public String name() {
    return name;
  }

  @Override
  public String toString() {
    return written;
  }

  /** The application might use any of several values, so they must agree. */
  private @Nullable String only(List<String> values) {
    for (int i = 1; i < values.size(); i++) {
      if (!values.get(i).equals(values.get(0))) {
        throw new InvalidKeyException(
            400, "The request gives " + this + " twice, with different values.");
      }
    }
    return values.isEmpty() ? null : values.get(0);
  }

  private Function<InvocationContext, @Nullable String> json(JsonField field) {
    return invocation -> only(Bodies.jsonField(invocation, field));
  }

  private static List<String> hosts(Call request, String name) {
    return request.headers(name).stream().map(Hosts::usualForm).toList();
  }

  private static List<String> cookies(Call request, String name) {
    List<String> values = new ArrayList<>(1);
    for (String line : request.headers("Cookie")) {
      for (String cookie : line.split(";", -1)) {
        int equals = cookie.indexOf('=');
        if (equals > 0 && cookie.substring(0, equals).strip().equals(name)) {
          values.add(cookie.substring(equals + 1).replace("\"", "").strip());
        }
      }
    }
    return values;
  }

  private static Function<InvocationContext, @Nullable String> ofRequest(
      Function<Call, @Nullable String> reader) {
    return invocation -> invocation.request() == null ? null : reader.apply(invocation.request());
  }
}
