//! The channel between good neighbours, and with each kind of bad one. Every test has a folder of its own.

use gpumem_neighbours::*;
use std::fs::{self, File, Permissions};
use std::io::{PipeWriter, Read, Write};
use std::os::fd::{AsFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

const GPU: Memory = Memory::Gpu([1; 16]);
const FIGURES: Figures = Figures { live: 1, idle: 2, held: 3 };
/// A test that waited this long would be stopped.
const FOR_EVER: Duration = Duration::from_secs(3600);
const BRIEFLY: Duration = Duration::from_millis(20);
const ANOTHER_USER: u32 = 65534;

struct Scene {
    root: TempDir,
    folder: Folder,
    asker: Asker,
}

/// A neighbour that gives whatever it is asked for.
struct Server {
    stop: PipeWriter,
    thread: JoinHandle<usize>,
}

impl Scene {
    fn new() -> Self {
        let root = TempDir::new_in("/tmp").unwrap();
        let folder = Folder::at(root.path().join("folder")).unwrap();
        Self { root, folder, asker: Asker::default() }
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.path().join("folder").join(name)
    }

    fn socket_of(&self, process: Process) -> PathBuf {
        self.path(format!("{process}.socket"))
    }

    fn enter(&self, memory: Memory) -> (Process, Entry) {
        let process = Process::starting_now();
        (process, Entry::create(&self.folder, process, memory).unwrap())
    }

    fn listen(&self, process: Process) -> Listener {
        Listener::open(&self.folder, process).unwrap()
    }

    fn list(&self) -> Listing {
        self.folder.list(|_, memory| memory == GPU)
    }

    /// The bytes that each neighbour gives, of 100.
    fn ask(&self, patience: Duration) -> Vec<Result<usize, NoReply>> {
        let neighbours = self.list().neighbours;
        let answers = self.asker.ask(&self.folder, &neighbours, Question::Release(100), patience);
        answers.map(|(_, answer)| answer.map(|reply| reply.bytes)).collect()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(self.path("")).unwrap().count()
    }
}

impl Server {
    fn start(mut listener: Listener) -> Self {
        let (stopped, stop) = std::io::pipe().unwrap();
        let thread = std::thread::spawn(move || {
            let mut served = 0;
            while let Some(call) = listener.next(stopped.as_fd(), FOR_EVER) {
                let Request { memory: GPU, question: Question::Release(bytes) } = call.request else {
                    panic!("nobody asked {:?}", call.request);
                };
                call.reply(Reply { bytes, figures: FIGURES, activity: 4 });
                served += 1;
            }
            served
        });
        Self { stop, thread }
    }

    /// How many requests it has served.
    fn stop(self) -> usize {
        drop(self.stop);
        self.thread.join().unwrap()
    }
}

/// A blocking socket of the channel's type, bound or connected to `path`.
fn raw_socket(path: &Path, attach: unsafe extern "C" fn(i32, *const libc::sockaddr, u32) -> i32) -> i32 {
    let mut address = libc::sockaddr_un { sun_family: libc::AF_UNIX as _, sun_path: [0; 108] };
    address.sun_path.iter_mut().zip(path.as_os_str().as_bytes()).for_each(|(to, &from)| *to = from as _);
    // SAFETY: the address has the length given.
    unsafe {
        let socket = libc::socket(libc::AF_UNIX, libc::SOCK_SEQPACKET, 0);
        assert_eq!(attach(socket, (&raw const address).cast(), size_of_val(&address) as u32), 0);
        socket
    }
}

fn raw_caller(path: &Path) -> UnixStream {
    // SAFETY: the descriptor is new.
    unsafe { UnixStream::from_raw_fd(raw_socket(path, libc::connect)) }
}

fn raw_listener(path: &Path) -> UnixListener {
    let socket = raw_socket(path, libc::bind);
    // SAFETY: the descriptor is new.
    unsafe {
        assert_eq!(libc::listen(socket, 0), 0);
        UnixListener::from_raw_fd(socket)
    }
}

/// What the listener says to `line` before it hangs up.
fn say(mut caller: UnixStream, line: &[u8]) -> String {
    let _ = caller.write(line);
    let mut reply = [0; 256];
    let length = caller.read(&mut reply).unwrap_or(0);
    String::from_utf8_lossy(&reply[..length]).into()
}

/// Runs `work` on a thread of another user's, who has been let into the folder. `None` unless this is root.
fn as_another_user<T: Send>(scene: &Scene, work: impl FnOnce() -> T + Send) -> Option<T> {
    let files = fs::read_dir(scene.path("")).unwrap().map(|file| file.unwrap().path());
    for path in files.chain([scene.path(""), scene.root.path().into()]) {
        fs::set_permissions(path, Permissions::from_mode(0o777)).unwrap();
    }
    // SAFETY: unlike the C library's function, the system call changes only the calling thread.
    let become_another = || unsafe { libc::syscall(libc::SYS_setresuid, -1, ANOTHER_USER, -1) == 0 };
    let done = std::thread::scope(|scope| scope.spawn(|| become_another().then(work)).join().unwrap());
    if done.is_none() {
        eprintln!("skipped: only root can act as another user");
    }
    done
}

#[test]
fn an_entry_is_listed_with_its_figures_until_it_is_removed() {
    let scene = Scene::new();
    let ((process, entry), (_, elsewhere)) = (scene.enter(GPU), scene.enter(Memory::Gpu([2; 16])));
    entry.post(FIGURES).unwrap();
    let [found] = &scene.list().neighbours[..] else { panic!("only one entry is of this GPU") };
    assert_eq!((found.process, found.figures), (process, Some(FIGURES)));
    assert!(found.program.starts_with("channel"));
    assert_eq!(scene.ask(FOR_EVER), [Err(NoReply::NotListening)]);
    entry.remove();
    elsewhere.remove();
    assert_eq!(scene.file_count(), 0);
}

#[test]
fn a_dead_process_leaves_nothing() {
    let scene = Scene::new();
    let no_such_process = format!("{}-1", i32::MAX);
    fs::write(scene.path(format!("{no_such_process}.{GPU}")), "gpumem/1 entry 1 2 3 app").unwrap();
    drop(raw_listener(&scene.path(format!("{no_such_process}.socket"))));
    let listing = scene.list();
    assert!(listing.neighbours.is_empty() && !listing.one_is_ending);
    assert_eq!(scene.file_count(), 0);
}

#[test]
fn a_process_that_has_left_its_entry_is_ending_but_not_for_ever() {
    let scene = Scene::new();
    let (process, entry) = scene.enter(GPU);
    let date_back = || {
        let file = File::open(scene.path(format!("{process}.{GPU}"))).unwrap();
        file.set_modified(SystemTime::now() - FOR_EVER).unwrap();
    };
    drop(entry);
    date_back();
    let listing = scene.list();
    assert!(listing.neighbours.is_empty() && listing.one_is_ending);
    date_back();
    assert!(!scene.list().one_is_ending);
    assert_eq!(scene.file_count(), 0);
}

#[test]
fn files_that_are_no_entries_are_passed_over() {
    let scene = Scene::new();
    let (process, _entry) = scene.enter(GPU);
    fs::write(scene.path(format!("{process}.{GPU}")), "gpumem/2 entry 1 2 3 app").unwrap();
    fs::write(scene.path("notes.txt"), "").unwrap();
    fs::create_dir(scene.path(format!("1-1.{GPU}"))).unwrap();
    std::os::unix::fs::symlink("notes.txt", scene.path(format!("1-2.{GPU}"))).unwrap();
    let [found] = &scene.list().neighbours[..] else { panic!("only one file is an entry") };
    assert_eq!((found.process, found.figures), (process, None));
    assert_eq!(scene.file_count(), 4);
}

#[test]
fn a_stopped_neighbour_delays_nobody_elses_answer() {
    let scene = Scene::new();
    let ((stopped, _first), (running, _second)) = (scene.enter(GPU), scene.enter(GPU));
    let (_stopped, server) = (scene.listen(stopped), Server::start(scene.listen(running)));
    let neighbours = scene.list().neighbours;
    let (who, answer) =
        scene.asker.ask(&scene.folder, &neighbours, Question::Release(7), FOR_EVER).next().unwrap();
    assert_eq!((who.process, answer), (running, Ok(Reply { bytes: 7, figures: FIGURES, activity: 4 })));
    server.stop();
}

#[test]
fn in_turn_only_those_are_asked_whose_answers_are_wanted() {
    for wanted in 0..=3 {
        let scene = Scene::new();
        let entries = [(); 3].map(|()| scene.enter(GPU));
        let servers = entries.each_ref().map(|&(process, _)| Server::start(scene.listen(process)));
        let all = scene.list().neighbours;
        let answers = scene.asker.ask_in_turn(&scene.folder, &all, Question::Release(7), FOR_EVER, FOR_EVER);
        assert_eq!(answers.take(wanted).filter(|(_, answer)| answer.is_ok()).count(), wanted);
        assert_eq!(servers.map(Server::stop), [0, 1, 2].map(|place| usize::from(place < wanted)));
    }
}

#[test]
fn in_turn_a_deaf_or_stopped_neighbour_is_passed_over() {
    let scene = Scene::new();
    let [(deaf, _first), (stopped, _second), (running, _third)] = [(); 3].map(|()| scene.enter(GPU));
    let (_stopped, server) = (scene.listen(stopped), Server::start(scene.listen(running)));
    let all = scene.list().neighbours;
    let answers = scene.asker.ask_in_turn(&scene.folder, &all, Question::Release(7), FOR_EVER, BRIEFLY);
    let first_two: Vec<_> = answers.take(2).map(|(who, answer)| (who.process, answer.is_ok())).collect();
    assert_eq!(first_two, [(deaf, false), (running, true)]);

    // The stopped one gets no second head start.
    let answers = scene.asker.ask_in_turn(&scene.folder, &all, Question::Release(7), FOR_EVER, FOR_EVER);
    assert_eq!(answers.take(2).map(|(who, _)| who.process).collect::<Vec<_>>(), [deaf, running]);
    server.stop();
}

#[test]
fn a_stopped_neighbour_is_asked_again_only_once_it_has_answered() {
    let scene = Scene::new();
    let (process, _entry) = scene.enter(GPU);
    let listener = scene.listen(process);
    for _ in 0..10 {
        assert_eq!(scene.ask(BRIEFLY), [Err(NoReply::TooSlow)]);
    }
    let server = Server::start(listener);
    assert_eq!(scene.ask(FOR_EVER), [Ok(100)]);
    assert_eq!(server.stop(), 2);
}

#[test]
fn a_question_that_was_withdrawn_is_not_served() {
    let scene = Scene::new();
    let (process, _entry) = scene.enter(GPU);
    let listener = scene.listen(process);
    drop(scene.asker.ask(&scene.folder, &scene.list().neighbours, Question::Release(1), FOR_EVER));
    let server = Server::start(listener);
    assert_eq!(scene.ask(FOR_EVER), [Ok(100)]);
    assert_eq!(server.stop(), 1);
}

#[test]
fn a_neighbour_whose_queue_is_full_is_not_waited_for() {
    let scene = Scene::new();
    let (process, _entry) = scene.enter(GPU);
    let _full = (raw_listener(&scene.socket_of(process)), raw_caller(&scene.socket_of(process)));
    assert_eq!(scene.ask(FOR_EVER), [Err(NoReply::TooSlow)]);
}

#[test]
fn a_bad_reply_or_none_ends_the_wait() {
    let replies: [(&[u8], _); 6] = [
        (b"", NoReply::HungUp),
        (b"gpumem/1 reply 100 1", NoReply::Nonsense),
        (b"gpumem/2 reply 100 1 2 3 4", NoReply::Nonsense),
        (b"gpumem/1 reply -1 1 2 3 4", NoReply::Nonsense),
        (b"\xff\xfe\0", NoReply::Nonsense),
        (&[b'9'; 50_000], NoReply::Nonsense),
    ];
    for (reply, expected) in replies {
        let scene = Scene::new();
        let (process, _entry) = scene.enter(GPU);
        let listener = raw_listener(&scene.socket_of(process));
        let neighbour = std::thread::spawn(move || {
            let (mut caller, _) = listener.accept().unwrap();
            assert!(caller.read(&mut [0; 256]).unwrap() > 0);
            caller.write_all(reply).unwrap();
        });
        assert_eq!(scene.ask(FOR_EVER), [Err(expected)]);
        neighbour.join().unwrap();
    }
}

#[test]
fn bad_callers_are_hung_up_on_and_silent_ones_hold_up_nobody() {
    let scene = Scene::new();
    let (process, _entry) = scene.enter(GPU);
    let (server, path) = (Server::start(scene.listen(process)), scene.socket_of(process));
    let _silent: Vec<_> = (0..40).map(|_| raw_caller(&path)).collect();
    let bad = [format!("gpumem/2 release {GPU} 1"), format!("gpumem/1 new {GPU}"), "x".repeat(50_000)];
    for line in bad {
        assert_eq!(say(raw_caller(&path), line.as_bytes()), "");
    }
    let good = format!("gpumem/1 release {GPU} 9");
    assert_eq!(say(raw_caller(&path), good.as_bytes()), "gpumem/1 reply 9 1 2 3 4");
    assert_eq!(server.stop(), 1);
    assert!(!path.exists());
}

#[test]
fn another_user_is_not_served_even_if_the_folder_lets_them_in() {
    let scene = Scene::new();
    let (process, _entry) = scene.enter(GPU);
    let server = Server::start(scene.listen(process));
    let Some(caller) = as_another_user(&scene, || raw_caller(&scene.socket_of(process))) else { return };
    assert_eq!(say(caller, format!("gpumem/1 release {GPU} 9").as_bytes()), "");
    assert_eq!(server.stop(), 0);
}

#[test]
fn another_users_socket_is_not_asked() {
    let scene = Scene::new();
    let (process, _entry) = scene.enter(GPU);
    let Some(_listener) = as_another_user(&scene, || raw_listener(&scene.socket_of(process))) else { return };
    assert_eq!(scene.ask(FOR_EVER), [Err(NoReply::Nonsense)]);
}

#[test]
fn a_folder_that_is_not_the_users_alone_is_refused() {
    let scene = Scene::new();
    let problem = |name| Folder::at(scene.path(name)).err().unwrap().to_string();
    std::os::unix::fs::symlink(".", scene.path("link")).unwrap();
    assert!(problem("link").ends_with("link: it is not a folder"));
    assert!(problem("no/parent").contains("No such file"));
    fs::create_dir(scene.path("open")).unwrap();
    fs::set_permissions(scene.path("open"), Permissions::from_mode(0o750)).unwrap();
    assert!(problem("open").ends_with("other users have access to it"));
    if as_another_user(&scene, || Folder::at(scene.path("theirs")).unwrap()).is_some() {
        assert!(problem("theirs").ends_with("it belongs to another user"));
    }
}
