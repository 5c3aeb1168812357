package dev.weir.samples.starter.methods.outofreach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.annotation.RateLimit;
import dev.weir.spring.WeirAutoConfiguration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Lazy;

/** What a proxy cannot limit is said at start-up. The package holds this application alone. */
class OutOfReachIT {
  @AutoConfigurationPackage
  static class Reports {
    @RateLimit("1/h")
    private void hidden() {}

    @RateLimit("1/h")
    public static void shared() {}

    @RateLimit("1/h")
    public final void fixed() {}

    @RateLimit("1/h")
    public void export() {}

    public void exportAll() {
      export();
    }
  }

  static class SelfAware {
    @Autowired @Lazy SelfAware self;

    @RateLimit("1/h")
    public void export() {}

    public void exportAll() {
      self.export();
    }
  }

  static final class Closed {
    @RateLimit("1/h")
    public void work() {}
  }

  static class NoBean {
    @RateLimit("1/h")
    public void work() {}
  }

  @Test
  void eachIsListedWithItsReason() {
    new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class))
        .withUserConfiguration(Reports.class, SelfAware.class, Closed.class)
        .withPropertyValues(
            "weir.limits.api.http=/api/**",
            "weir.limits.api.rate=1/h",
            "weir.limits.lost.methods=com.example.Gone#work",
            "weir.limits.lost.rate=1/h")
        .run(
            context -> {
              Map<String, String> listed = context.getBean(Weir.class).status().unappliedLimits();
              String reports = "the limit of " + Reports.class.getName();

              assertThat(listed).hasSize(8);
              assertThat(listed.get(reports + "#hidden")).contains("private", "-javaagent");
              assertThat(listed.get(reports + "#shared")).contains("static");
              assertThat(listed.get(reports + "#fixed")).contains("final method");
              assertThat(listed.get(reports + "#export when its own class calls it"))
                  .contains("exportAll");
              assertThat(listed.get("the limit of " + Closed.class.getName() + "#work"))
                  .contains("final class");
              assertThat(listed.get("@RateLimit in " + NoBean.class.getName())).contains("no bean");
              assertThat(listed)
                  .containsKeys("limit \"api\" on its routes", "limit \"lost\" on its methods");
            });
  }
}
