package dev.weir.samples.starter.webflux;

import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Answers with the user that WebFlux binds. */
@RestController
@RequestMapping("/contract/seen")
class Seen {
  record Login(String user) {}

  @RequestMapping({"/query", "/cost"})
  String parameter(@RequestParam(name = "user", defaultValue = "") String user) {
    return user;
  }

  @RequestMapping("/header")
  String header(@RequestHeader(name = "X-User", defaultValue = "") String user) {
    return user;
  }

  @RequestMapping("/cookie")
  String cookie(@CookieValue(name = "user", defaultValue = "") String user) {
    return user;
  }

  @RequestMapping("/path/{user}/**")
  String path(@PathVariable("user") String user) {
    return user;
  }

  /** As Spring Security's login reads it. */
  @RequestMapping("/form")
  Mono<String> form(ServerWebExchange exchange) {
    return exchange.getFormData().mapNotNull(form -> form.getFirst("user"));
  }

  @RequestMapping("/multipart")
  String multipart(@ModelAttribute Login login) {
    return login.user();
  }

  @RequestMapping("/json")
  String json(@RequestBody Login login) {
    return login.user();
  }

  @ExceptionHandler
  ResponseEntity<Void> malformed(Exception failure) {
    return ResponseEntity.badRequest().build();
  }
}
