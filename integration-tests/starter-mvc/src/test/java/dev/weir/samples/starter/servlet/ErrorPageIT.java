package dev.weir.samples.starter.servlet;

import static dev.weir.samples.starter.servlet.Site.allowance;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Import;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Spring Boot's error page, after a form that Weir has read for a key. */
class ErrorPageIT {
  @AutoClose
  static final Site SITE =
      Site.start(
          Application.class,
          """
          features=ErrorMvc
          weir.limits.orders.http=/**
          weir.limits.orders.rate=2/h
          weir.limits.orders.key=form:user
          """);

  @Import({Site.Features.class, Orders.class})
  static class Application {}

  @RestController
  static class Orders {
    @PostMapping("/orders")
    void order(@RequestParam("item") String item) {
      throw new ResponseStatusException(HttpStatus.GONE, item);
    }

    @RequestMapping(path = "/error", params = "item")
    String error(@RequestParam("item") String item) {
      return item;
    }
  }

  @Test
  void itFindsTheFieldsAndIsNotCharged() {
    HttpResponse<String> page = SITE.submit("POST", "/orders", "user=ann&item=buoy");

    assertThat(page.statusCode()).isEqualTo(410);
    assertThat(page.body()).isEqualTo("buoy");
    assertThat(allowance(page)).isEqualTo("1 of 2");
  }
}
