package dev.weir.samples.frameworks;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;

/** Spring MVC, Spring Security and Jersey in one server. */
@SpringBootApplication(proxyBeanMethods = false)
public class FrameworksApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(FrameworksApplication.class, arguments);
  }

  @Bean
  SecurityFilterChain security(HttpSecurity http) throws Exception {
    return http.securityMatcher("/account/**")
        .authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
        .httpBasic(Customizer.withDefaults())
        .build();
  }

  /** Everybody has an account. */
  @Bean
  UserDetailsService users() {
    return name -> User.withUsername(name).password("{noop}secret").build();
  }
}
