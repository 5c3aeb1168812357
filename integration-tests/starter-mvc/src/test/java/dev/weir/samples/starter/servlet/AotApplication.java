package dev.weir.samples.starter.servlet;

import dev.weir.annotation.RateLimit;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Spring AOT needs a main class that is not nested. */
@Import({
  Site.Features.class,
  Retrying.class,
  AotApplication.Texts.class,
  AotApplication.Pages.class
})
class AotApplication {
  public static void main(String[] none) {
    Site.start(AotApplication.class, "weir.config=classpath:rules.yaml\nfeatures=Aop");
    System.out.println("ready");
  }

  record Order(String phone) {}

  static class Texts {
    @RateLimit(value = "2/h", key = "arg:order.phone")
    public String send(Order order) {
      return "sent";
    }
  }

  @RestController
  record Pages(Texts texts) {
    @GetMapping("/page")
    String proxy() {
      return texts.getClass().getName();
    }

    @GetMapping("/text")
    String text() {
      return texts.send(new Order("1"));
    }
  }
}
