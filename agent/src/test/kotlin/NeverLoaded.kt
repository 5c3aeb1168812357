package shop

import dev.weir.annotation.RateLimit

@RateLimit("2/d", key = "global") inline fun topLevel() = println("copied")
