package dev.weir.internal.spring.reactive;

import static java.util.Objects.requireNonNull;

import dev.weir.adapter.Call;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpCookie;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.RequestPath;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** A WebFlux request, as Weir reads it. What takes time to arrive is fetched before a decision. */
final class ExchangeCall implements Call {
  /** Its parameter is an Object in Spring 6 and a String in Spring 7. */
  private static final Method HEADER_LINES =
      ClassUtils.getMethod(HttpHeaders.class, "getOrEmpty", (Class<?>[]) null);

  private static final String ANONYMOUS =
      "org.springframework.security.authentication.AnonymousAuthenticationToken";

  final RequestBody body = new RequestBody();
  private final CompletableFuture<Boolean> completion = new CompletableFuture<>();
  private final ServerHttpRequest arrived;
  private volatile String configuredPath = "";
  private volatile ServerWebExchange exchange;
  private volatile @Nullable Principal principal;
  private volatile boolean beforeAuthentication = true;
  private volatile boolean limitsLeftOut;

  ExchangeCall(ServerWebExchange exchange) {
    this.arrived = exchange.getRequest();
    this.exchange = exchange;
  }

  /** Every line of a header. */
  @SuppressWarnings("unchecked") // the method's own type
  static List<String> lines(HttpHeaders headers, String name) {
    return headers.getFirst(name) == null
        ? List.of()
        : (List<String>) requireNonNull(ReflectionUtils.invokeMethod(HEADER_LINES, headers, name));
  }

  /** Takes the application's {@code spring.webflux.base-path}. */
  void servedUnder(String configured) {
    configuredPath = configured;
  }

  /** Takes the exchange as the filters so far have changed it. */
  void follow(ServerWebExchange changed) {
    exchange = changed;
  }

  /**
   * Notes that authentication is over, and fetches the principal if a limit may read it. Otherwise
   * that would load a session which the application may have no use for.
   */
  Mono<Void> authenticated(ServerWebExchange changed) {
    boolean rerouted =
        !changed.getRequest().getPath().equals(exchange.getRequest().getPath())
            || !changed.getRequest().getMethod().name().equals(method());
    exchange = changed;
    beforeAuthentication = false;
    return limitsLeftOut || rerouted ? fetchPrincipal() : Mono.empty();
  }

  /** Fetches what a method's limits read, of that which is not there at once. */
  Mono<Void> fetch(Set<String> sources) {
    Mono<Void> user = Mono.empty();
    Mono<Void> form = Mono.empty();
    for (String source : sources) {
      if (source.equals("principal") || source.startsWith("claim:")) {
        user = fetchPrincipal();
      } else if (source.startsWith("form:")) {
        form = body.fetchFields(exchange);
      }
    }
    return user.then(form);
  }

  @Override
  public String method() {
    return exchange.getRequest().getMethod().name();
  }

  @Override
  public String path() {
    StringBuilder path = new StringBuilder();
    for (PathContainer.Element element :
        exchange.getRequest().getPath().pathWithinApplication().elements()) {
      path.append(element instanceof PathContainer.PathSegment it ? it.valueToMatch() : "/");
    }
    return path.toString();
  }

  @Override
  public String rawPath() {
    RequestPath path = exchange.getRequest().getPath();
    return contextPath() + path.pathWithinApplication().value();
  }

  /** Spring may show a client's {@code X-Forwarded-Prefix} as the context path. */
  @Override
  public String contextPath() {
    return exchange.getRequest().getPath().contextPath().value().endsWith(configuredPath)
        ? configuredPath
        : "";
  }

  @Override
  public String query() {
    return Objects.toString(exchange.getRequest().getURI().getRawQuery(), "");
  }

  @Override
  public List<String> headers(String name) {
    List<String> lines = sentLines(name);
    if (!lines.isEmpty() || !name.equalsIgnoreCase(HttpHeaders.HOST)) {
      return lines;
    }
    // HTTP/2 names the host in :authority, which not every server shows as a header.
    String authority = exchange.getRequest().getURI().getRawAuthority();
    return authority == null ? lines : List.of(authority);
  }

  private List<String> sentLines(String name) {
    try {
      return lines(exchange.getRequest().getHeaders(), name);
    } catch (RuntimeException withheld) {
      // Spring Security's firewall throws for an odd value, and a fault would let the request pass.
      return lines(arrived.getHeaders(), name);
    }
  }

  /** An address that Spring has taken from a {@code Forwarded} header is unresolved. */
  @Override
  public String peer() {
    InetSocketAddress peer = exchange.getRequest().getRemoteAddress();
    if (peer == null) {
      return "";
    }
    return peer.isUnresolved() ? peer.getHostString() : peer.getAddress().getHostAddress();
  }

  @Override
  public @Nullable Object containerRequest() {
    try {
      return ServerHttpRequestDecorator.getNativeRequest(arrived);
    } catch (IllegalArgumentException | IllegalStateException mock) {
      return null;
    }
  }

  @Override
  public byte @Nullable [] body(int maxBytes) {
    return body.bytes(maxBytes);
  }

  @Override
  public @Nullable List<String> parameters(String name) {
    return body.field(exchange.getRequest(), name);
  }

  @Override
  public List<String> cookies(String name) {
    return exchange.getRequest().getCookies().getOrDefault(name, List.of()).stream()
        .map(HttpCookie::getValue)
        .toList();
  }

  /** Weir asks this only about a limit that it would leave out. */
  @Override
  public boolean isBeforeAuthentication() {
    limitsLeftOut = true;
    return beforeAuthentication;
  }

  @Override
  public @Nullable Principal principal() {
    return principal;
  }

  @Override
  public @Nullable String pathVariable(String name) {
    return attribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE) instanceof Map<?, ?> variables
        ? Objects.toString(variables.get(name), null)
        : null;
  }

  @Override
  public @Nullable Object attribute(String name) {
    return exchange.getAttribute(name);
  }

  @Override
  public void setAttribute(String name, Object value) {
    exchange.getAttributes().put(name, value);
  }

  @Override
  public ServerWebExchange nativeRequest() {
    return exchange;
  }

  @Override
  public List<String> responseHeaders(String name) {
    return lines(exchange.getResponse().getHeaders(), name);
  }

  @Override
  public CompletableFuture<Boolean> completion() {
    return completion;
  }

  /** A failure to find it is the application's to meet, when it asks for itself. */
  private Mono<Void> fetchPrincipal() {
    return Mono.<Principal>defer(exchange::getPrincipal)
        .filter(user -> !isAnonymous(user.getClass()))
        .doOnNext(user -> principal = user)
        .onErrorComplete()
        .then();
  }

  private static boolean isAnonymous(@Nullable Class<?> type) {
    return type != null && (type.getName().equals(ANONYMOUS) || isAnonymous(type.getSuperclass()));
  }
}
