package dev.weir.samples.starter.methods;

import static dev.weir.samples.starter.methods.Contexts.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.annotation.RateLimit;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;

/** Beans that are made before the starter can give them a proxy, or only after start-up. */
class LifeCycleIT {
  static class Sms {
    @RateLimit("1/h")
    public void send() {}
  }

  record Auditing(Sms sms) implements BeanPostProcessor, Ordered {
    @Override
    public int getOrder() {
      return 0;
    }
  }

  static class Mistaken {
    @RateLimit("5/fortnight")
    public void work() {}
  }

  static class Plain {
    public void work() {}
  }

  @Test
  void aBeanThatAPostProcessorNeedsIsListedAsUnlimited() {
    Contexts.with(Sms.class, Auditing.class)
        .run(
            context ->
                assertThat(context.getBean(Weir.class).status().unappliedLimits())
                    .containsOnlyKeys("the limit of " + Sms.class.getName() + "#send"));
  }

  @Test
  void aMistakeInABeanThatIsMadeLaterStopsStartUp() {
    Contexts.with()
        .withBean(Mistaken.class, Mistaken::new, LifeCycleIT::madeForEachUse)
        .run(
            context ->
                assertThat(context).getFailure().hasMessageContainingAll("#work", "fortnight"));
  }

  @Test
  void aRuleForABeanThatIsMadeLaterAppliesAndIsNotListed() {
    Contexts.with()
        .withBean(Plain.class, Plain::new, LifeCycleIT::madeForEachUse)
        .withPropertyValues(
            "weir.limits.work.methods=" + Plain.class.getName() + "#work",
            "weir.limits.work.rate=2/h",
            "weir.limits.work.key=global")
        .run(
            context -> {
              assertThat(context.getBean(Weir.class).status().unappliedLimits()).isEmpty();
              assertThat(admitted(() -> context.getBean(Plain.class).work())).isEqualTo(2);
            });
  }

  private static void madeForEachUse(BeanDefinition bean) {
    bean.setScope(BeanDefinition.SCOPE_PROTOTYPE);
  }
}
