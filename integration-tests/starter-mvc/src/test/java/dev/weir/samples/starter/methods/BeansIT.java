package dev.weir.samples.starter.methods;

import static dev.weir.samples.starter.methods.Contexts.TRIES;
import static dev.weir.samples.starter.methods.Contexts.admitted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Weir;
import dev.weir.annotation.RateLimit;
import dev.weir.annotation.RateLimitExceededException;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.config.ScheduledTaskHolder;

/** {@code @RateLimit} on ordinary beans, without the agent. */
class BeansIT {
  @RateLimit(value = "2/h", key = "global")
  @Retention(RetentionPolicy.RUNTIME)
  @interface Costly {}

  @Costly
  @Retention(RetentionPolicy.RUNTIME)
  @interface Export {}

  record Order(String phone) {}

  interface Sender<T> {
    @RateLimit(value = "3/h", key = "arg:recipient")
    void send(T recipient);
  }

  static class Shop implements Sender<String> {
    @Export
    public void export() {}

    @RateLimit(value = "${app.rate}", key = "${app.key:global}")
    void search() {}

    @RateLimit(value = "1/h", key = "arg:order.phone")
    public void confirm(int attempt, Order order) {}

    @RateLimit(name = "named")
    public void named() {}

    @RateLimit(algorithm = RateLimit.Algorithm.CONCURRENCY, max = 1, key = "global")
    public CompletableFuture<String> report(CompletableFuture<String> work) {
      return work;
    }

    @Override
    public void send(String renamed) {}

    public void free() {}
  }

  static class Plain {
    public void work() {}
  }

  @Test
  void eachWayToWriteALimitApplies() {
    Contexts.with(Shop.class, Plain.class)
        .withPropertyValues(
            "app.rate=4/h", "weir.limits.named.rate=5/h", "weir.limits.named.key=global")
        .run(
            context -> {
              Shop shop = context.getBean(Shop.class);
              Sender<String> sender = shop;

              assertThat(admitted(shop::export)).isEqualTo(2);
              assertThat(admitted(shop::search)).isEqualTo(4);
              assertThat(admitted(shop::named)).isEqualTo(5);
              assertThat(admitted(shop::free)).isEqualTo(TRIES);
              assertThat(admitted(() -> shop.confirm(1, new Order("1")))).isEqualTo(1);
              assertThat(admitted(() -> shop.confirm(1, new Order("2")))).isEqualTo(1);
              assertThat(admitted(() -> sender.send("ann"))).isEqualTo(3);
              assertThat(admitted(() -> shop.send("ann"))).isZero();
              assertThat(admitted(() -> shop.send("bob"))).isEqualTo(3);
              assertThat(AopUtils.isAopProxy(context.getBean(Plain.class))).isFalse();
              assertThat(context.getBean(Weir.class).status().unappliedLimits()).isEmpty();

              CompletableFuture<String> work = shop.report(new CompletableFuture<>());
              assertThat(admitted(() -> shop.report(work))).isZero();
              work.complete("done");
              assertThat(admitted(() -> shop.report(work))).isEqualTo(TRIES);
            });
  }

  @Test
  void aRuleThatNamesABeansMethodApplies() {
    Contexts.with(Plain.class)
        .withPropertyValues(
            "weir.limits.work.methods=" + Plain.class.getName() + "#work",
            "weir.limits.work.rate=2/h",
            "weir.limits.work.key=global")
        .run(context -> assertThat(admitted(context.getBean(Plain.class)::work)).isEqualTo(2));
  }

  @Test
  @SuppressWarnings("unchecked")
  void aLambdaIsLimitedThroughItsInterface() {
    Contexts.with()
        .withBean(Sender.class, () -> recipient -> {})
        .run(
            context ->
                assertThat(admitted(() -> context.getBean(Sender.class).send("ann"))).isEqualTo(3));
  }

  @EnableAsync(proxyTargetClass = true)
  static class Threads {}

  static class Mailer {
    @Async
    @Costly
    public CompletableFuture<Thread> mail() {
      return CompletableFuture.completedFuture(Thread.currentThread());
    }
  }

  @Test
  void anAsyncMethodIsRefusedOnTheCallersThread() {
    Contexts.with(Threads.class, Mailer.class)
        .run(
            context -> {
              Mailer mailer = context.getBean(Mailer.class);

              assertThat(mailer.mail().join()).isNotSameAs(Thread.currentThread());
              mailer.mail().join();
              assertThatThrownBy(mailer::mail).isInstanceOf(RateLimitExceededException.class);
            });
  }

  @EnableScheduling
  static class Timers {}

  static class Job {
    @Scheduled(initialDelay = 1, fixedDelay = 1, timeUnit = TimeUnit.DAYS)
    @Costly
    public void run() {}
  }

  @Test
  void aScheduledMethodIsLimited() {
    Contexts.with(Timers.class, Job.class)
        .run(
            context ->
                assertThat(context.getBean(ScheduledTaskHolder.class).getScheduledTasks())
                    .map(scheduled -> admitted(scheduled.getTask().getRunnable()))
                    .containsExactly(2));
  }

  @Test
  void aRefusalOutsideAnyRequestIsNamedInTheCurrentObservation() {
    ObservationRegistry registry = ObservationRegistry.create();
    registry.observationConfig().observationHandler(any -> true);
    Observation job = Observation.createNotStarted("job", registry);

    Contexts.with(Job.class)
        .withBean(ObservationRegistry.class, () -> registry)
        .run(context -> job.observe(() -> admitted(context.getBean(Job.class)::run)));

    assertThat(job.getContext().getHighCardinalityKeyValue("weir.limit").getValue())
        .endsWith("Job#run()");
  }

  @Test
  void onlyAPlainNoTurnsTheStarterOff() {
    Contexts.with()
        .withPropertyValues("weir.enabled=yes")
        .run(context -> assertThat(context).hasSingleBean(Weir.class));
    Contexts.with()
        .withPropertyValues("weir.enabled=off")
        .run(context -> assertThat(context).doesNotHaveBean(Weir.class));
    Contexts.with()
        .withPropertyValues("weir.enabled=ture")
        .run(context -> assertThat(context).getFailure().hasStackTraceContaining("weir.enabled"));
  }

  static class Chicken {
    @Autowired Egg egg;

    @Costly
    public void lay() {}
  }

  static class Egg {
    @Autowired Chicken chicken;
  }

  @Test
  void beansThatReferToEachOtherAreLimited() {
    Contexts.with(Chicken.class, Egg.class)
        .withAllowCircularReferences(true)
        .run(context -> assertThat(admitted(context.getBean(Egg.class).chicken::lay)).isEqualTo(2));
  }

  static class Aliases {
    @Bean
    Job usualJob(@Qualifier("Job") Job job) {
      return job;
    }

    @Bean
    Object wrappedJob(@Qualifier("Job") Job job) {
      ProxyFactory wrapper = new ProxyFactory(job);
      wrapper.setProxyTargetClass(true);
      return wrapper.getProxy();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Job", "usualJob", "wrappedJob"})
  void aBeanThatIsDeclaredAgainIsChargedOnce(String name) {
    Contexts.with(Job.class, Aliases.class)
        .run(context -> assertThat(admitted(context.getBean(name, Job.class)::run)).isEqualTo(2));
  }

  @Test
  void anApplicationsOwnWeirLimitsItsBeans() {
    Weir own = Weir.inMemory();
    Contexts.with(Mailer.class)
        .withBean(Weir.class, () -> own)
        .run(
            context -> {
              Consumer<Integer> expect =
                  count ->
                      assertThat(admitted(context.getBean(Mailer.class)::mail)).isEqualTo(count);
              expect.accept(2);
              own.clear();
              expect.accept(2);
            });
  }
}
