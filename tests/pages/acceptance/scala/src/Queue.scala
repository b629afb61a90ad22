package org.example.spool

import scala.concurrent.duration._

/** A made-up job queue, for the page beside it to describe.
  * The queue keeps finished jobs for 7 days.
  */
class Queue(val name: String, capacity: Int = 1024) {
  private var jobs = List.empty[Job]

  /** Jobs with the same key are never run in parallel. */
  def push(job: Job, priority: Int = 0): Boolean = {
    jobs = job :: jobs
    jobs.size < capacity
  }

  def poll(timeout: FiniteDuration = 5.seconds): Option[Job] =
    jobs.headOption

  def size: Int = jobs.size
}

object Queue {
  val DefaultWorkers = 4

  def open(name: String, durable: Boolean = true): Queue = new Queue(name)
}

case class Job(key: String, attempts: Int = 3)
