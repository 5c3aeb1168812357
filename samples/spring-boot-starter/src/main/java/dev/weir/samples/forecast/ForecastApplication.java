package dev.weir.samples.forecast;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Has nothing to register for its limits. */
@SpringBootApplication
public class ForecastApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(ForecastApplication.class, arguments);
  }
}
