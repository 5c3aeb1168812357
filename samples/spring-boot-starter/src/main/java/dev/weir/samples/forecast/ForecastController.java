package dev.weir.samples.forecast;

import dev.weir.annotation.RateLimit;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** It is not final, since the starter limits a method through a proxy that extends its class. */
@RestController
class ForecastController {
  /** Its limit is in application.yml. */
  @GetMapping("/forecast")
  String forecast() {
    return "Rain, then more rain\n";
  }

  @GetMapping("/radar/{station}")
  @RateLimit(value = "${forecast.radar-rate}", key = "path:station", name = "radar")
  String radar(@PathVariable("station") int station) {
    return "Clouds over station " + station + "\n";
  }
}
