package dev.weir.samples.starter.methods;

import static dev.weir.samples.starter.methods.Contexts.TRIES;
import static dev.weir.samples.starter.methods.Contexts.admitted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Retries, caches and publishers, in an application with no web server. */
class AttemptsIT {
  @EnableCaching(proxyTargetClass = true)
  @EnableAsync(proxyTargetClass = true)
  @EnableTransactionManagement(proxyTargetClass = true)
  static class Advice {}

  @SuppressWarnings("serial")
  static class Transactions extends AbstractPlatformTransactionManager {
    private int begun;

    @Override
    protected Object doGetTransaction() {
      return this;
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {
      begun++;
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {}

    @Override
    protected void doRollback(DefaultTransactionStatus status) {}
  }

  static class Partner {
    private final AtomicInteger sent = new AtomicInteger();

    public int sent() {
      return sent.get();
    }

    @FourAttempts
    @RateLimit(value = "6/h", outbound = true)
    public void outbound() {
      fail();
    }

    @FourAttempts
    @RateLimit(value = "2/h", key = "global")
    public void inbound() {
      fail();
    }

    @FourAttempts
    @RateLimit(value = "1/h", key = "arg:0", name = "user")
    @RateLimit(value = "6/h", outbound = true, name = "partner")
    public void both(String user) {
      fail();
    }

    @FourAttempts
    @RateLimit(name = "line")
    public void oneAtATime() {
      fail();
    }

    @Cacheable("places")
    @RateLimit(value = "2/h", outbound = true)
    public String cached(String place) {
      return place;
    }

    @RateLimit("2/h")
    public Mono<String> mono() {
      return Mono.fromCallable(this::fail);
    }

    @RateLimit("2/h")
    public Flux<Integer> flux() {
      return Flux.just(1, 2);
    }

    @RateLimit(name = "line")
    public Flux<String> endless() {
      return Flux.concat(Mono.just("open"), Flux.never());
    }

    private String fail() {
      sent.incrementAndGet();
      throw new IllegalStateException("the partner is down");
    }
  }

  static class Ledger {
    @Transactional
    @RateLimit(value = "2/h", outbound = true)
    public void transactional() {}

    @Async
    @RateLimit(value = "2/h", outbound = true)
    public void later() {}
  }

  interface Client {
    @FourAttempts
    @RateLimit(value = "6/h", outbound = true)
    void send();

    @RateLimit(value = "2/h", outbound = true)
    void ping();
  }

  @Test
  void eachAttemptAtAnOutboundLimitIsCharged() {
    run(
        partner -> {
          assertThatThrownBy(partner::outbound).hasMessage("the partner is down");
          assertThatThrownBy(partner::outbound).isInstanceOf(RateLimitExceededException.class);
          assertThat(partner.sent()).isEqualTo(6);
        });
  }

  @Test
  void aClientPaysOnceHoweverOftenItsCallIsAttempted() {
    run(
        partner -> {
          assertThatThrownBy(partner::inbound).hasMessage("the partner is down");
          assertThatThrownBy(partner::inbound).hasMessage("the partner is down");
          assertThatThrownBy(partner::inbound).isInstanceOf(RateLimitExceededException.class);
          assertThat(partner.sent()).isEqualTo(8);
        });
  }

  @Test
  void aMethodWithBothKindsOfLimitHasEachInItsPlace() {
    run(
        partner -> {
          assertThatThrownBy(() -> partner.both("ann")).hasMessage("the partner is down");
          assertThatThrownBy(() -> partner.both("ann")).hasMessageContaining("\"user\"");
          assertThatThrownBy(() -> partner.both("bob")).hasMessageContaining("\"partner\"");
          assertThat(partner.sent()).isEqualTo(6);
        });
  }

  @Test
  void anAttemptFreesItsSlotForTheNext() {
    run(
        partner -> {
          assertThatThrownBy(partner::oneAtATime).hasMessage("the partner is down");
          assertThat(partner.sent()).isEqualTo(4);
        });
  }

  @Test
  void anAnswerFromTheCacheCostsAnOutboundLimitNothing() {
    run(
        partner -> {
          assertThat(admitted(() -> partner.cached("Oslo"))).isEqualTo(TRIES);
          assertThat(admitted(() -> partner.cached("Rome"))).isEqualTo(TRIES);
          assertThat(admitted(() -> partner.cached("Bern"))).isZero();
          assertThat(partner.cached("Oslo")).isEqualTo("Oslo");
        });
  }

  @Test
  void anOutboundLimitRefusesBeforeATransactionOrAnotherThread() {
    Contexts.with(Advice.class, Transactions.class, Ledger.class)
        .withBean(ConcurrentMapCacheManager.class, () -> new ConcurrentMapCacheManager())
        .run(
            context -> {
              Ledger ledger = context.getBean(Ledger.class);

              assertThat(admitted(ledger::transactional)).isEqualTo(2);
              assertThat(context.getBean(Transactions.class).begun).isEqualTo(2);
              assertThat(admitted(ledger::later)).isEqualTo(2);
            });
  }

  /** That is how Spring makes the client for an HTTP interface. */
  @Test
  void aProxyWhoseAdviceIsItsImplementationIsChargedForEachAttempt() {
    AtomicInteger sent = new AtomicInteger();
    MethodInterceptor implementation =
        call -> {
          if (call.getMethod().getName().equals("send")) {
            sent.incrementAndGet();
            throw new IllegalStateException("the partner is down");
          }
          return null;
        };

    Contexts.with(FourAttempts.Enabled.class)
        .withBean(Client.class, () -> ProxyFactory.getProxy(Client.class, implementation))
        .run(
            context -> {
              Client client = context.getBean(Client.class);

              assertThatThrownBy(client::send).hasMessage("the partner is down");
              assertThatThrownBy(client::send).isInstanceOf(RateLimitExceededException.class);
              assertThat(sent).hasValue(6);
              assertThat(admitted(client::ping)).isEqualTo(2);
            });
  }

  @Test
  void aPublisherIsChargedAtEachSubscription() {
    run(
        partner -> {
          assertThatThrownBy(partner.mono().retry(9)::block)
              .isInstanceOf(RateLimitExceededException.class);
          assertThat(partner.sent()).isEqualTo(2);
          assertThat(partner.flux().repeat(9).onErrorComplete().collectList().block())
              .isEqualTo(List.of(1, 2, 1, 2));
        });
  }

  @Test
  void eachSubscriptionHoldsASlotUntilItEnds() {
    run(
        partner -> {
          Flux<String> stream = partner.endless();
          assertThat(stream.blockFirst()).isEqualTo("open");

          Disposable second = stream.subscribe();
          assertThatThrownBy(stream::blockFirst).isInstanceOf(RateLimitExceededException.class);
          second.dispose();

          assertThat(stream.blockFirst()).isEqualTo("open");
        });
  }

  private static void run(Consumer<Partner> test) {
    Contexts.with(FourAttempts.Enabled.class, Advice.class, Partner.class)
        .withBean(ConcurrentMapCacheManager.class, () -> new ConcurrentMapCacheManager())
        .withPropertyValues(
            "weir.limits.line.algorithm=concurrency",
            "weir.limits.line.max=1",
            "weir.limits.line.outbound=true")
        .run(context -> test.accept(context.getBean(Partner.class)));
  }
}
