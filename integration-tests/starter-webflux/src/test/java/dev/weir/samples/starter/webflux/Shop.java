package dev.weir.samples.starter.webflux;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.cloud.gateway.route.builder.RouteLocatorBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.annotation.Order;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.NettyDataBuffer;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.context.NoOpServerSecurityContextRepository;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.reactive.handler.SimpleUrlHandlerMapping;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** An application with Spring Security, a gateway's route, and catch-alls for every exception. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({
  Controllers.Routes.class,
  Controllers.Limited.class,
  Controllers.WithCatchAll.class,
  Controllers.WithOwnHandler.class,
  Controllers.Advised.class,
  Controllers.CatchAll.class,
  Controllers.Naming.class,
  Reports.class,
  Seen.class
})
class Shop {
  /** The requests that have had their principal looked up, by path. */
  final List<String> authenticated = new CopyOnWriteArrayList<>();

  /** The parts of the bodies that were sent with the header {@code X-Track}. */
  final List<NettyDataBuffer> buffers = new CopyOnWriteArrayList<>();

  final List<Observation.Context> observed = new CopyOnWriteArrayList<>();

  @Bean
  SecurityWebFilterChain security(ServerHttpSecurity http) {
    return http.csrf(ServerHttpSecurity.CsrfSpec::disable)
        .requestCache(ServerHttpSecurity.RequestCacheSpec::disable)
        // A session would move each request to another thread.
        .securityContextRepository(NoOpServerSecurityContextRepository.getInstance())
        .anonymous(Customizer.withDefaults())
        .authorizeExchange(
            it ->
                it.pathMatchers("/secure/**").hasAuthority("SCOPE_shop").anyExchange().permitAll())
        .oauth2ResourceServer(it -> it.jwt(jwt -> jwt.jwtDecoder(Shop::verify)))
        .build();
  }

  /** A good token is a user's name and a tenant, as in {@code ann.acme}. */
  private static Mono<Jwt> verify(String token) {
    String[] parts = token.split("\\.", -1);
    return parts.length == 2
        ? Mono.just(
            Jwt.withTokenValue(token)
                .header("alg", "none")
                .subject(parts[0])
                .claim("tenant", parts[1])
                .claim("scope", "shop")
                .build())
        : Mono.error(new BadJwtException("not signed"));
  }

  @Bean
  WebFilter accounts() {
    return (exchange, chain) -> {
      String account = exchange.getRequest().getHeaders().getFirst("X-Account");
      if (account != null) {
        exchange.getAttributes().put("account", account);
      }
      Mono<Principal> principal =
          exchange.getPrincipal().doOnSubscribe(any -> authenticated.add(path(exchange)));
      return chain.filter(exchange.mutate().principal(principal).build());
    };
  }

  @Bean
  WebFilter mounted() {
    return (exchange, chain) -> {
      String context = exchange.getRequest().getPath().contextPath().value() + "/mounted";
      return chain.filter(
          path(exchange).startsWith("/mounted/")
              ? exchange.mutate().request(it -> it.contextPath(context)).build()
              : exchange);
    };
  }

  /** It reads a form before Weir can, as Spring's filter for hidden methods does. */
  @Bean
  @Order(-200)
  WebFilter earlyForms() {
    return (exchange, chain) ->
        path(exchange).equals("/form/early")
            ? exchange.getFormData().then(Mono.defer(() -> chain.filter(exchange)))
            : chain.filter(exchange);
  }

  /** It hands on buffers from no pool, so that one which is released stays so. */
  @Bean
  @Order(-200)
  WebFilter trackedBuffers() {
    NettyDataBufferFactory unpooled = new NettyDataBufferFactory(UnpooledByteBufAllocator.DEFAULT);
    return (exchange, chain) -> {
      if (exchange.getRequest().getHeaders().getFirst("X-Track") == null) {
        return chain.filter(exchange);
      }
      ServerHttpRequest tracked =
          new ServerHttpRequestDecorator(exchange.getRequest()) {
            @Override
            public Flux<DataBuffer> getBody() {
              return super.getBody()
                  .map(
                      pooled -> {
                        NettyDataBuffer copy = unpooled.allocateBuffer(1).write(pooled);
                        DataBufferUtils.release(pooled);
                        buffers.add(copy);
                        return copy;
                      });
            }
          };
      return chain.filter(exchange.mutate().request(tracked).build());
    };
  }

  @Bean
  Function<ServerWebExchange, String> region() {
    return exchange -> exchange.getRequest().getHeaders().getFirst("X-Region");
  }

  @Bean
  RouterFunction<ServerResponse> functions(Reports reports) {
    return RouterFunctions.route()
        .GET("/function", request -> reports.forRoutes().flatMap(ServerResponse.ok()::bodyValue))
        .GET(
            "/function/body",
            request -> ServerResponse.ok().body(reports.forRoutes(), String.class))
        .build();
  }

  @Bean
  SimpleUrlHandlerMapping sockets() {
    WebSocketHandler echo =
        session ->
            session.send(session.receive().map(it -> session.textMessage(it.getPayloadAsText())));
    return new SimpleUrlHandlerMapping(Map.of("/open/socket", echo), -1);
  }

  /** It sends the body back, with a header of the same name as one of Weir's. */
  @Bean(destroyMethod = "disposeNow")
  DisposableServer upstream() {
    return HttpServer.create()
        .host("127.0.0.1")
        .handle((in, out) -> out.header("X-RateLimit-Limit", "999").send(in.receive().retain()))
        .bindNow();
  }

  @Bean
  RouteLocator gateway(RouteLocatorBuilder routes, DisposableServer upstream) {
    return routes
        .routes()
        .route(
            "upstream",
            it ->
                it.path("/gateway/**", "/shop/gateway/**")
                    .uri("http://127.0.0.1:" + upstream.port()))
        .build();
  }

  @Bean
  ObservationHandler<Observation.Context> observations() {
    return new ObservationHandler<>() {
      @Override
      public boolean supportsContext(Observation.Context context) {
        return true;
      }

      @Override
      public void onStop(Observation.Context context) {
        observed.add(context);
      }
    };
  }

  private static String path(ServerWebExchange exchange) {
    return exchange.getRequest().getPath().pathWithinApplication().value();
  }
}
