package dev.weir.grpc;

import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static io.grpc.Status.Code.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import io.grpc.BindableService;
import io.grpc.ManagedChannel;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.grpc.server.exception.GrpcExceptionHandler;
import org.springframework.grpc.server.lifecycle.GrpcServerLifecycle;

/** The manual's bean under Spring gRPC, which makes statuses from exceptions outside it. */
class SpringGrpcIT {
  @AutoClose private static ConfigurableApplicationContext application;

  @AutoClose("shutdownNow")
  private static ManagedChannel client;

  @BeforeAll
  static void start() {
    application =
        SpringApplication.run(
            Application.class,
            "--spring.grpc.server.address=127.0.0.1",
            "--spring.grpc.server.port=0",
            "--spring.grpc.server.shutdown.grace-period=0",
            "--spring.main.banner-mode=off");
    int port = application.getBean(GrpcServerLifecycle.class).getPort();
    client = NettyChannelBuilder.forAddress("127.0.0.1", port).usePlaintext().build();
  }

  @ParameterizedTest
  @CsvSource({
    "Login, UNAUTHENTICATED",
    "Login, unauthenticated",
    "Login, forbid",
    "Login, report-forbid",
    "Stream.unauthenticated, user",
    "Stream.forbid, user"
  })
  void everyUnauthenticatedThatTheClientReceivesIsCounted(String method, String message) {
    assertThat(threeCalls(method, message))
        .containsExactly(UNAUTHENTICATED, UNAUTHENTICATED, RESOURCE_EXHAUSTED);
  }

  @Test
  void anotherFailureIsNot() {
    assertThat(threeCalls("Login", "break")).containsExactly(UNKNOWN, UNKNOWN, UNKNOWN);
  }

  @Test
  void theServicesOwnRefusalIsStillSent() {
    Exchange refused = new Exchange(client, "Login", "key=own").finish("throw");

    assertThat(refused.code()).isEqualTo(RESOURCE_EXHAUSTED);
    assertThat(refused.trailer("grpc-retry-pushback-ms")).isEqualTo("1500");
  }

  private static List<Status.Code> threeCalls(String method, String message) {
    return Stream.generate(() -> new Exchange(client, method, "key=" + method + message))
        .limit(3)
        .map(call -> call.finish(message).code())
        .toList();
  }

  @EnableAutoConfiguration
  static class Application {
    @Bean
    Weir weir() {
      Map<String, ?> login =
          Map.of("http", "/shop.Shop/*", "rate", "2/d", "key", "header:key", "count", List.of(401));
      return Weir.builder()
          .rules("weir", Map.of("limits", Map.of("login", login)))
          .inMemory()
          .build();
    }

    @Bean
    @GlobalServerInterceptor
    RateLimitInterceptor rateLimitInterceptor(Weir weir) {
      return new RateLimitInterceptor(weir);
    }

    @Bean
    GrpcExceptionHandler wrongPasswords() {
      return thrown ->
          thrown instanceof SecurityException ? Status.UNAUTHENTICATED.asException() : null;
    }

    @Bean
    BindableService shop() {
      ServerServiceDefinition.Builder service = ServerServiceDefinition.builder("shop.Shop");
      Stream.of("Login", "Stream.unauthenticated", "Stream.forbid")
          .forEach(name -> service.addMethod(new Shop().lookupMethod("shop.Shop/" + name, null)));
      return service::build;
    }
  }
}
