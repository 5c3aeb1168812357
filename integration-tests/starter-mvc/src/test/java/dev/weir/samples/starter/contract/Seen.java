package dev.weir.samples.starter.contract;

import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Answers with the user that Spring MVC binds. */
@RestController
@RequestMapping("/contract/seen")
class Seen {
  record Login(String user) {}

  @RequestMapping({"/query", "/cost", "/multipart"})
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

  @RequestMapping("/form")
  String form(@ModelAttribute Login login) {
    return login.user();
  }

  @RequestMapping("/json")
  String json(@RequestBody Login login) {
    return login.user();
  }
}
