package shop

import dev.weir.agent.Attempts.admitted
import dev.weir.annotation.RateLimit

interface Payments<T> {
  @RateLimit("2/d", key = "global") fun pay(amount: T)
}

class Shop : Payments<Long> {
  override fun pay(amount: Long) {}

  @RateLimit("2/d", key = "global") fun map() = listOf(1).map { it + 1 }

  @RateLimit("2/d", key = "global") inline fun member() = 1

  @RateLimit("2/d", key = "global") inline fun <reified T> reified() = T::class.java

  @RateLimit("2/d", key = "global") suspend fun suspending() {}
}

fun main() {
  println("pay " + admitted { Shop().pay(1) })
  println("map " + admitted { Shop().map() })
  topLevel()
}
