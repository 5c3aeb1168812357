package dev.weir.samples.bootfilter;

import dev.weir.Weir;
import dev.weir.servlet.RateLimitFilter;
import java.nio.file.Path;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Reads weir.yaml from the working directory, or the file given as {@code --rules=FILE}. */
@SpringBootApplication
public class ForecastApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(ForecastApplication.class, arguments);
  }

  /** Spring closes it when the application stops. */
  @Bean
  Weir weir(@Value("${rules:weir.yaml}") String rules) {
    return Weir.load(Path.of(rules));
  }

  @Bean
  RateLimitFilter rateLimitFilter(Weir weir) {
    return new RateLimitFilter(weir);
  }
}
