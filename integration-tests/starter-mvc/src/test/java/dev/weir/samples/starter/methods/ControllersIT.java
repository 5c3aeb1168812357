package dev.weir.samples.starter.methods;

import static dev.weir.samples.starter.methods.Contexts.admitted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.annotation.RateLimit;
import org.junit.jupiter.api.Test;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.ModelAttribute;

/** Which of a controller's methods a limit on its class takes in. */
class ControllersIT {
  @RateLimit("2/h")
  static class Owners {
    @InitBinder
    public void bind() {}

    @ModelAttribute
    public void findOwner() {}

    @ExceptionHandler(Exception.class)
    public void failed() {}

    @GetMapping("/owners")
    public void list() {}

    @GetMapping("/owner")
    @ModelAttribute("owner")
    public void show() {}
  }

  static class Misnamed {
    @RateLimit(name = "exprot")
    public void export() {}
  }

  @Test
  void onlyHandlersAreLimited() {
    Contexts.with(Owners.class)
        .run(
            context -> {
              Owners owners = context.getBean(Owners.class);
              assertThat(admitted(owners::list)).isEqualTo(2);
              assertThat(admitted(owners::show)).isEqualTo(2);
              assertThat(admitted(owners::bind)).isEqualTo(Contexts.TRIES);
              assertThat(admitted(owners::findOwner)).isEqualTo(Contexts.TRIES);
              assertThat(admitted(owners::failed)).isEqualTo(Contexts.TRIES);
            });
  }

  @Test
  void aNameThatNoLimitHasIsNamedAsTheMistake() {
    Contexts.with(Misnamed.class)
        .withPropertyValues("weir.limits.export.rate=1/h")
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasMessageContainingAll("#export", "did you mean \"export\""));
  }
}
