package dev.weir.samples.saas;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;

/** Spring Security's form login in front of the API. Each user's password is their name. */
@SpringBootApplication
public class SaasApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(SaasApplication.class, arguments);
  }

  /** CSRF tokens are off only to keep the sample easy to call with curl. */
  @Bean
  SecurityFilterChain security(HttpSecurity http) {
    return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
        .formLogin(login -> login.defaultSuccessUrl("/api/me", true))
        .csrf(csrf -> csrf.disable())
        .build();
  }

  @Bean
  UserDetailsService users() {
    return new InMemoryUserDetailsManager(
        Account.ALL.stream()
            .map(Account::name)
            .map(name -> User.withUsername(name).password("{noop}" + name).build())
            .toList());
  }
}
