//! One page in headless Chromium, driven through the DevTools protocol on a pair of pipes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Page {
    browser: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    folder: TempDir,
    /// Requests, script errors and breaches of the page's policy.
    pub faults: Vec<String>,
}

impl Page {
    /// The page lies alone in a folder, as when it has been sent on.
    pub fn open(html: &str, width: u32, runs_scripts: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("report.html");
        fs::write(&file, html).unwrap();
        // Chromium wants the pipes as descriptors 3 and 4, and does not start as root with its sandbox.
        let start = r#"[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"; exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 >/dev/null"#;
        let mut browser = Command::new("sh")
            .args([
                "-c",
                start,
                "sh",
                "--headless",
                "--remote-debugging-pipe",
                "--disable-gpu",
                "--disable-quic",
            ])
            .args(["--no-first-run", "--disable-sync", "--disable-background-networking"])
            .args(["--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"])
            .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let replies = BufReader::new(browser.stdout.take().unwrap());
        let mut page = Self { browser, replies, session: None, folder, faults: Vec::new() };
        page.call(
            "Browser.setDownloadBehavior",
            json!({"behavior": "allow", "downloadPath": page.folder.path()}),
        );
        page.call(
            "Browser.grantPermissions",
            json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}),
        );
        let target = page.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let attach = json!({"targetId": target, "flatten": true});
        page.session = Some(page.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Runtime", "Log", "Network"] {
            page.call(&format!("{domain}.enable"), json!({}));
        }
        page.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        page.call("Emulation.setScriptExecutionDisabled", json!({"value": !runs_scripts}));
        page.resize(width);
        page.call("Page.navigate", json!({"url": format!("file://{}", file.display())}));
        page.until("location.protocol === 'file:' && document.readyState === 'complete'");
        page
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut call = json!({"id": 1, "method": method, "params": parameters});
        self.session.iter().for_each(|session| call["sessionId"] = session.clone());
        write!(self.browser.stdin.as_mut().unwrap(), "{call}\0").expect("Chromium is installed");
        loop {
            let mut text = Vec::new();
            self.replies.read_until(0, &mut text).unwrap();
            text.pop().expect("Chromium is installed");
            let mut message: Value = serde_json::from_slice(&text).unwrap();
            let event = &message["params"];
            match message["method"].as_str() {
                None if message["error"].is_null() => return message["result"].take(),
                None => panic!("{method}: {message}"),
                Some("Runtime.exceptionThrown" | "Page.javascriptDialogOpening") => {
                    self.faults.push(format!("error: {event}"))
                }
                Some("Log.entryAdded") => self.faults.push(format!("refused: {}", event["entry"]["text"])),
                Some("Network.requestWillBeSent") if event["type"] != "Document" => {
                    self.faults.push(format!("request: {}", event["request"]["url"]));
                }
                Some(_) => {}
            }
        }
    }

    pub fn resize(&mut self, width: u32) {
        let metrics = json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn evaluate(&mut self, script: &str) -> Value {
        let parameters = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", parameters);
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    /// Of each element that is on display, the value of a script in which `it` is the element.
    pub fn each(&mut self, selector: &str, script: &str) -> Vec<String> {
        let shown = format!(
            "[...document.querySelectorAll({})].filter((it) => it.checkVisibility())",
            json!(selector)
        );
        serde_json::from_value(self.evaluate(&format!("{shown}.map((it) => String({script}))"))).unwrap()
    }

    fn wait_for<T>(&mut self, what: &str, mut attempt: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = attempt(self) {
                return found;
            }
            assert!(start.elapsed() < PATIENCE, "waited in vain for {what}; {:?}", self.faults);
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn until(&mut self, condition: &str) {
        self.wait_for(condition, |page| (page.evaluate(condition) == true).then_some(()));
    }

    /// The text that an action brings up in an `output`.
    pub fn reading(&mut self, output: &str, action: impl FnOnce(&mut Self)) -> String {
        let value = format!("document.querySelector({}).value", json!(output));
        self.evaluate(&format!("{value} = ''"));
        action(self);
        self.until(&format!("{value} !== ''"));
        self.evaluate(&value).as_str().unwrap().into()
    }

    /// Scrolls an element into view, and gives its middle.
    fn middle(&mut self, selector: &str) -> Value {
        self.evaluate(&format!(
            "{{ const it = document.querySelector({}); it.scrollIntoView({{ block: 'center' }});
                const box = it.getClientRects()[0]; ({{ x: box.x + box.width / 2, y: box.y + box.height / 2 }}) }}",
            json!(selector)
        ))
    }

    fn mouse(&mut self, selector: &str, events: &[&str]) {
        let Value::Object(place) = self.middle(selector) else { panic!("{selector}") };
        for kind in events {
            let event =
                json!({"type": kind, "x": place["x"], "y": place["y"], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn hover(&mut self, selector: &str) {
        self.mouse(selector, &["mouseMoved"]);
    }

    pub fn click(&mut self, selector: &str) {
        self.mouse(selector, &["mousePressed", "mouseReleased"]);
    }

    pub fn tap(&mut self, selector: &str) {
        let place = self.middle(selector);
        self.call("Input.dispatchTouchEvent", json!({"type": "touchStart", "touchPoints": [place]}));
        self.call("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
    }

    pub fn press(&mut self, key: &str) {
        let codes =
            [("Tab", 9), ("Enter", 13), (" ", 32), ("End", 35), ("ArrowRight", 39), ("ArrowDown", 40)];
        let (_, code) = codes.into_iter().find(|(name, _)| *name == key).unwrap();
        let text = if key == "Enter" {
            "\r"
        } else if key == " " {
            key
        } else {
            ""
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Gives the number of presses.
    pub fn tab_to(&mut self, selector: &str) -> usize {
        let is_there = format!("document.activeElement.matches({})", json!(selector));
        let press = |_: &usize| {
            self.press("Tab");
            self.evaluate(&is_there) == true
        };
        (1..200).find(press).expect(selector)
    }

    pub fn fill(&mut self, selector: &str, text: &str) {
        self.click(selector);
        self.evaluate("document.activeElement.select()");
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn downloaded(&mut self, name: &str) -> String {
        let path = self.folder.path().join(name);
        let text = self.wait_for(name, |_| fs::read_to_string(&path).ok().filter(|text| !text.is_empty()));
        fs::remove_file(path).unwrap();
        // Chromium drops downloads beyond ten a second.
        std::thread::sleep(Duration::from_millis(110));
        text
    }

    /// The text on A4 paper, laid out in lines.
    pub fn printed(&mut self) -> String {
        let pdf = self.call("Page.printToPDF", json!({"paperWidth": 8.27, "paperHeight": 11.69}));
        let path: PathBuf = self.folder.path().join("report.pdf");
        fs::write(&path, BASE64_STANDARD.decode(pdf["data"].as_str().unwrap()).unwrap()).unwrap();
        let text = Command::new("pdftotext").arg("-layout").arg(path).arg("-").output();
        String::from_utf8(text.expect("Poppler is installed").stdout).unwrap()
    }
}

impl Drop for Page {
    /// Chromium ends when its pipe closes.
    fn drop(&mut self) {
        let _ = self.browser.wait();
        assert!(std::thread::panicking() || self.faults.is_empty(), "{:?}", self.faults);
    }
}
