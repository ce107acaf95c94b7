//! A program as a function from questions to answers.
//!
//! It keeps nothing between questions. So any copy can answer any of them, and answers can be cached.
//! A sample is asked again, to see that this is true.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use xxhash_rust::xxh3::xxh3_128;

use super::child::{Child, excerpt};
use super::wire::{Answer, Description, VERSION};

/// So many questions are all asked again, and after them one in so many.
const FIRST_REPEATED: u64 = 1_000;
const THEN_ONE_IN: u64 = 61;
/// The cache starts anew at about this size.
const CACHE_BYTES: usize = 128 << 20;

pub struct Program {
    words: Vec<String>,
    timeout: Duration,
    pub description: Description,
    pool: Mutex<Pool>,
    /// One for each core.
    most_copies: usize,
    returned: Condvar,
    cache: Mutex<Cache>,
    serial: AtomicU64,
    questions: AtomicU64,
    /// The first thing that went wrong. Nothing is answered after it.
    pub failure: OnceLock<String>,
}

struct Pool {
    idle: Vec<Child>,
    started: usize,
}

#[derive(Default)]
struct Cache {
    /// By a hash of the question. With each, the line that it was read from.
    answers: HashMap<u128, Arc<Answered>>,
    bytes: usize,
}

pub struct Answered {
    pub answer: Answer,
    line: String,
}

impl Program {
    pub fn start(words: Vec<String>, timeout: Duration) -> Result<Self, String> {
        let (child, description) = greet(&words, timeout)?;
        let pool = Mutex::new(Pool { idle: vec![child], started: 1 });
        let most_copies = std::thread::available_parallelism().map_or(1, usize::from);
        let (returned, cache, serial, questions, failure) = Default::default();
        Ok(Self {
            words,
            timeout,
            description,
            pool,
            most_copies,
            returned,
            cache,
            serial,
            questions,
            failure,
        })
    }

    /// `question` is the members of a JSON object. None if the program has failed.
    pub fn answer(&self, question: &str, uses_cache: bool) -> Option<Arc<Answered>> {
        let ask = || self.with_child(|child| self.ask(child, question));
        if !uses_cache {
            return ask().map(Arc::new);
        }
        self.failure.get().is_none().then_some(())?;
        let key = xxh3_128(question.as_bytes());
        let known = self.cache.lock().answers.get(&key).cloned();
        let first = known.or_else(|| ask().map(|answered| self.remember(key, answered)))?;
        let count = self.questions.fetch_add(1, Relaxed);
        if count < FIRST_REPEATED || count.is_multiple_of(THEN_ONE_IN) {
            self.with_child(|child| match self.ask(child, question)?.answer == first.answer {
                true => Ok(()),
                false => Err(format!(
                    "is not deterministic (answers may depend only on the event and the state): to {{{}}} it first answered {}",
                    excerpt(question),
                    excerpt(&first.line)
                )),
            })?;
        }
        Some(first)
    }

    fn remember(&self, key: u128, answered: Answered) -> Arc<Answered> {
        let (mut cache, answered) = (self.cache.lock(), Arc::new(answered));
        if cache.bytes > CACHE_BYTES {
            *cache = Cache::default();
        }
        cache.bytes += 2 * answered.line.len() + 300;
        cache.answers.insert(key, answered.clone());
        answered
    }

    fn ask(&self, child: &mut Child, question: &str) -> Result<Answered, String> {
        let serial = self.serial.fetch_add(1, Relaxed) + 1;
        let read = |line: &str| {
            let answer = Answer::read(line, serial).map_err(no_answer)?;
            Ok(Answered { answer, line: line.into() })
        };
        let answered = child.ask(&format!("{{\"serial\":{serial},{question}}}\n")).and_then(read);
        answered.map_err(|what| format!("{what} when asked {{{}}}", excerpt(question)))
    }

    /// Starts every copy, so that none starts during a timed trial.
    pub fn start_all(&self) {
        let all = Vec::from_iter((0..self.most_copies).map_while(|_| self.take()));
        self.pool.lock().idle.extend(all);
        self.returned.notify_all();
    }

    fn with_child<T>(&self, work: impl FnOnce(&mut Child) -> Result<T, String>) -> Option<T> {
        let mut child = self.take()?;
        match work(&mut child) {
            Ok(value) => {
                self.pool.lock().idle.push(child);
                self.returned.notify_one();
                Some(value)
            }
            Err(what) => self.fail(what + &child.last_output()),
        }
    }

    fn take(&self) -> Option<Child> {
        let mut pool = self.pool.lock();
        while self.failure.get().is_none() {
            if let Some(child) = pool.idle.pop() {
                return Some(child);
            }
            if pool.started < self.most_copies {
                pool.started += 1;
                drop(pool);
                return match greet(&self.words, self.timeout) {
                    Ok((child, description)) if description == self.description => Some(child),
                    Ok(_) => self.fail("changed during the run: a further copy gave another hello".into()),
                    Err(what) => self.fail(what),
                };
            }
            self.returned.wait(&mut pool);
        }
        None
    }

    pub fn fail<T>(&self, what: String) -> Option<T> {
        // Under the lock, or a thread that is about to wait would miss it.
        let _pool = self.pool.lock();
        let _ = self.failure.set(what);
        self.returned.notify_all();
        None
    }
}

fn no_answer(cause: String) -> String {
    format!("printed a line that is no valid answer ({cause})")
}

fn greet(words: &[String], timeout: Duration) -> Result<(Child, Description), String> {
    let mut child = Child::spawn(words, timeout).map_err(|cause| {
        format!("cannot be started ({cause}); give a whole command, as in 'python3 my_algorithm.py'")
    })?;
    let hello = format!("{{\"event\":\"hello\",\"version\":{VERSION}}}");
    match child.ask(&format!("{hello}\n")).and_then(|line| Description::read(line).map_err(no_answer)) {
        Ok(description) => Ok((child, description)),
        Err(what) => Err(format!("{what} when asked {hello}{}", child.last_output())),
    }
}
