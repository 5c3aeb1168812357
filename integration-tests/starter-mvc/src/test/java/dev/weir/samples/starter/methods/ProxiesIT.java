package dev.weir.samples.starter.methods;

import static dev.weir.samples.starter.methods.Contexts.TRIES;
import static dev.weir.samples.starter.methods.Contexts.admitted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.annotation.RateLimit;
import feign.Feign;
import feign.Param;
import feign.RequestLine;
import feign.Response;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.repository.config.AbstractJdbcConfiguration;
import org.springframework.data.jdbc.repository.config.EnableJdbcRepositories;
import org.springframework.data.repository.CrudRepository;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;

/** Beans that are interfaces with no class of the application's behind them. */
class ProxiesIT {
  record Customer(@Id Long id, String name) {}

  interface Customers extends CrudRepository<Customer, Long> {
    @RateLimit(value = "2/h", key = "arg:name")
    List<Customer> findByName(String name);

    @Override
    @RateLimit(value = "3/h", key = "arg:0")
    Optional<Customer> findById(Long id);
  }

  @RateLimit("1/h")
  interface Archive extends CrudRepository<Customer, Long> {}

  @Configuration(proxyBeanMethods = false)
  @EnableJdbcRepositories(considerNestedRepositories = true)
  static class Database extends AbstractJdbcConfiguration {
    @Bean
    DataSource dataSource() {
      return new EmbeddedDatabaseBuilder()
          .setType(EmbeddedDatabaseType.H2)
          .generateUniqueName(true)
          .build();
    }

    @Bean
    NamedParameterJdbcTemplate jdbc(DataSource source) {
      NamedParameterJdbcTemplate jdbc = new NamedParameterJdbcTemplate(source);
      jdbc.update("create table customer (id bigint primary key, name text)", Map.of());
      return jdbc;
    }

    @Bean
    DataSourceTransactionManager transactionManager(DataSource source) {
      return new DataSourceTransactionManager(source);
    }
  }

  @Test
  void aRepositoryIsLimited() {
    Contexts.with(Database.class)
        .run(
            context -> {
              Customers customers = context.getBean(Customers.class);
              CrudRepository<Customer, Long> plain = customers;

              assertThat(admitted(() -> customers.findByName("ann"))).isEqualTo(2);
              assertThat(admitted(() -> customers.findByName("bob"))).isEqualTo(2);
              assertThat(admitted(() -> customers.findById(1L))).isEqualTo(3);
              assertThat(admitted(() -> plain.findById(1L))).isZero();
              assertThat(admitted(() -> plain.findById(2L))).isEqualTo(3);
              assertThat(admitted(customers::count)).isEqualTo(TRIES);
              assertThat(admitted(context.getBean(Archive.class)::count)).isEqualTo(TRIES);
              assertThat(context.getBean(Weir.class).status().unappliedLimits())
                  .containsOnlyKeys("@RateLimit on " + Archive.class.getName());
            });
  }

  interface Weather {
    @RequestLine("GET /{city}")
    @RateLimit(value = "2/h", key = "arg:city")
    String forecast(@Param("city") String city);
  }

  @Test
  void aRefusedCallOfAFeignClientSendsNothing() {
    AtomicInteger sent = new AtomicInteger();
    Weather client =
        Feign.builder()
            .client(
                (request, options) -> {
                  sent.incrementAndGet();
                  return Response.builder().status(200).request(request).body("sun", UTF_8).build();
                })
            .target(Weather.class, "http://127.0.0.1");

    Contexts.with()
        .withBean(Weather.class, () -> client)
        .run(
            context -> {
              Weather weather = context.getBean(Weather.class);

              assertThat(weather.forecast("Oslo")).isEqualTo("sun");
              assertThat(admitted(() -> weather.forecast("Oslo"))).isEqualTo(1);
              assertThat(sent).hasValue(2);
            });
  }
}
