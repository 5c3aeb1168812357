package dev.weir.samples.starter.contract;

import dev.weir.testkit.http.HttpContract;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.ResponseEntity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The contract of all HTTP adapters, with Spring Security and all else that Spring Boot adds. */
@SpringBootTest(
    classes = ContractIT.Application.class,
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = {"server.address=127.0.0.1", "weir.config=classpath:" + HttpContract.RULES})
@DirtiesContext
class ContractIT implements HttpContract {
  @Value("${local.server.port}")
  int port;

  @Override
  public String baseUrl() {
    return "http://127.0.0.1:" + port;
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @RestController
  static class Application {
    @Bean
    SecurityFilterChain openToAll(HttpSecurity http) throws Exception {
      return http.csrf(csrf -> csrf.disable()).build();
    }

    @RequestMapping("/contract/**")
    ResponseEntity<byte[]> echo(
        HttpServletRequest request,
        @RequestHeader(name = "X-Status", defaultValue = "200") String status)
        throws IOException {
      byte[] body = request.getInputStream().readAllBytes();
      if (status.equals("throw")) {
        throw new IllegalStateException("asked to fail");
      }
      return ResponseEntity.status(Integer.parseInt(status)).body(body);
    }
  }
}
