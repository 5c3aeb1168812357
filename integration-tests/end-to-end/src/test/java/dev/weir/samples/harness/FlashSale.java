package dev.weir.samples.harness;

import dev.weir.testkit.Ports;
import java.util.List;

/** Runs an instance of the flash-sale sample. */
public final class FlashSale {
  private FlashSale() {}

  public static Server start(Jvm jvm) {
    int port = Ports.free();
    String jar = Project.FLASH_SALE_JAR.path().toString();
    return new Server(
        jvm.start(List.of("-jar", jar, Integer.toString(port))), port, "The sale is open");
  }
}
