package dev.weir.internal.spring.reactive;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.http.codec.multipart.Part;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.util.MultiValueMap;
import org.springframework.util.StringUtils;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;
import org.springframework.web.server.adapter.DefaultServerWebExchange;
import org.springframework.web.server.i18n.AcceptHeaderLocaleContextResolver;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads the start of a request's body without blocking, and gives the application all of it. */
final class RequestBody {
  private static final Logger LOG = LoggerFactory.getLogger("dev.weir");
  private static final AtomicBoolean MULTIPART_WARNING = new AtomicBoolean(true);

  private volatile byte @Nullable [] start;
  private volatile Map<String, List<String>> fields = Map.of();
  private volatile boolean tooLong;
  private volatile boolean leftToExchange;

  /**
   * Reads until the body ends or has more than so many bytes, and then goes on with an exchange
   * whose body is still whole. Each buffer is copied and released, so none can be left behind.
   */
  Mono<Void> read(
      ServerWebExchange exchange,
      int maxBytes,
      ServerCodecConfigurer codecs,
      Function<ServerWebExchange, Mono<Void>> next) {
    long announced = exchange.getRequest().getHeaders().getContentLength();
    tooLong = announced > maxBytes;
    if (tooLong || announced == 0 || start != null) {
      return next.apply(exchange);
    }
    AtomicLong length = new AtomicLong();
    return exchange
        .getRequest()
        .getBody()
        .map(RequestBody::take)
        .bufferUntil(chunk -> length.addAndGet(chunk.length) > maxBytes)
        .map(RequestBody::join)
        .switchOnFirst(
            (first, whole) -> {
              byte[] bytes = first.get();
              start = bytes;
              if (bytes == null) {
                // An earlier filter may have read it as a form, which the exchange has then kept.
                return fetchFields(exchange).then(Mono.defer(() -> next.apply(exchange)));
              }
              Replay replay =
                  new Replay(exchange, bytes.length > maxBytes ? whole : Flux.just(bytes), codecs);
              // The server deletes the uploaded files of its own exchange only.
              return Mono.usingWhen(Mono.just(replay), next, Replay::cleanupMultipart);
            })
        .then();
  }

  /** Has the exchange parse its form, if it has one. */
  Mono<Void> fetchFields(ServerWebExchange exchange) {
    leftToExchange = true;
    return exchange.getFormData().doOnNext(form -> fields = form).onErrorComplete().then();
  }

  /** What has been read; null if the body is longer than this. */
  byte @Nullable [] bytes(int maxBytes) {
    byte[] bytes = Objects.requireNonNullElse(start, new byte[0]);
    return tooLong || bytes.length > maxBytes ? null : bytes;
  }

  /**
   * A field's values in the query and in the form that the exchange has parsed; null for a
   * multipart form that Weir is to parse.
   */
  @Nullable List<String> field(ServerHttpRequest request, String name) {
    String type = request.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE);
    if (StringUtils.startsWithIgnoreCase(type, "multipart/")) {
      if (!leftToExchange) {
        return null;
      }
      // To take the field for missing would let a client escape the limit by its choice of type.
      if (MULTIPART_WARNING.getAndSet(false)) {
        LOG.warn(
            "Weir cannot read form:{} from a multipart body for a method, or after another filter"
                + " has read it, and answers 400",
            name);
      }
      throw new IllegalStateException("the form is multipart");
    }
    return Stream.of(request.getQueryParams(), fields)
        .flatMap(values -> values.getOrDefault(name, List.of()).stream())
        .filter(Objects::nonNull)
        .toList();
  }

  private static byte[] take(DataBuffer buffer) {
    byte[] bytes = new byte[buffer.readableByteCount()];
    buffer.read(bytes);
    DataBufferUtils.release(buffer);
    return bytes;
  }

  private static byte[] join(List<byte[]> chunks) {
    ByteBuffer joined = ByteBuffer.allocate(chunks.stream().mapToInt(chunk -> chunk.length).sum());
    chunks.forEach(joined::put);
    return joined.array();
  }

  /** An exchange reads its form from the request that it was made with, so a new one must do so. */
  private static final class Replay extends ServerWebExchangeDecorator {
    private final ServerHttpRequest request;
    private final ServerWebExchange parser;

    Replay(ServerWebExchange exchange, Flux<byte[]> body, ServerCodecConfigurer codecs) {
      super(exchange);
      ServerHttpRequest replayed =
          new ServerHttpRequestDecorator(exchange.getRequest()) {
            @Override
            public Flux<DataBuffer> getBody() {
              return body.map(exchange.getResponse().bufferFactory()::wrap);
            }
          };
      this.request = replayed;
      this.parser =
          new DefaultServerWebExchange(
              replayed,
              exchange.getResponse(),
              any -> Mono.empty(),
              codecs,
              new AcceptHeaderLocaleContextResolver());
    }

    @Override
    public ServerHttpRequest getRequest() {
      return request;
    }

    @Override
    public Mono<MultiValueMap<String, String>> getFormData() {
      return parser.getFormData();
    }

    @Override
    public Mono<MultiValueMap<String, Part>> getMultipartData() {
      return parser.getMultipartData();
    }

    @Override
    public Mono<Void> cleanupMultipart() {
      return parser.cleanupMultipart();
    }
  }
}
