//! CSV, in metres and in degrees.

use pitlane_track::UpAxis;

use super::*;

fn metres(header: &str, row: impl Fn(DVec3) -> String) -> String {
    oval(1.0).into_iter().fold(format!("{header}\n"), |text, at| text + &row(at) + "\n")
}

fn logged(header: &str, row: impl Fn([f64; 3]) -> String) -> String {
    placed(&oval(1.0), -70.0, -33.0).into_iter().fold(format!("{header}\n"), |text, at| text + &row(at) + "\n")
}

fn sexagesimal(angle: f64, side: char) -> String {
    let angle = angle.abs();
    format!("{}°{}'{:.3}\"{side}", angle.trunc(), (angle.fract() * 60.0).trunc(), (angle * 60.0).fract() * 60.0)
}

#[test]
fn latitudes_and_longitudes_are_read_however_a_logger_writes_them() {
    let plain = logged("time,lat,lon,alt,speed", |[x, y, z]| format!("7,{y},{x},{z},20"));
    let wanted = made(&plain).gives_the_oval().says("not used: `time`, `speed`").course.file;
    let variants = [
        plain.replace(',', ";").replace('.', ","),
        format!("Session,3,12\n\n{}", plain.replacen('\n', "\ns,deg,deg,m,km/h\n0,,,,0\n", 1)),
        plain.replacen("\n7", "\n5,,,,0\n6,NaN,NaN,,0\n7", 1) + "time,lat,lon,alt,speed\n8,,,,0\n",
        logged("Lat Acc,X,Y,Z,GPS Longitude,GPS Latitude,Elevation (ft)", |[x, y, z]| {
            format!("1,0,0,1,{x},{y},{}", z / 0.3048)
        }),
        logged("LATITUDE,N/S,LONGITUDE,E/W,HEIGHT", |[x, y, z]| format!("{},S,{},W,{z} m", -y, -x)),
        logged("lat\tlng\tele", |[x, y, z]| format!("{}\t{}\t{z}", sexagesimal(y, 'S'), sexagesimal(x, 'W'))),
    ];
    for variant in variants {
        let road = made(variant).gives_the_oval().course.file.road;
        assert!(road.iter().zip(&wanted.road).all(|(a, b)| a.at.vec().distance(b.at.vec()) < 0.2));
    }
    refused(plain + "7,95,10,0,0\n", "line:123: column 2: `95` is not a latitude");
}

#[test]
fn degrees_without_a_header_need_their_columns_named() {
    let with = |text: &str, list: &str| attempt(text, |settings| settings.columns = Some(list.into()));
    refused(logged("", |[x, y, _]| format!("{y},{x}")), "--columns lat,lon");
    refused(logged("X,Y", |[x, y, _]| format!("{x},{y}")), "look like degrees");
    refused(logged("", |[x, y, z]| format!("{z},{y},{x},20")), "--columns");
    let text = logged("Nr,Breite,Länge,Höhe,Tempo", |[x, y, z]| format!("1,{y},{x},{z},20"));
    refused(&text, "5 columns, and no header that names");
    with(&text, "_,lat,lon,z").unwrap().gives_the_oval().says_nothing();
    with(&text, "lon=länge, lat=2, z=Höhe").unwrap().gives_the_oval();
    for (list, cause) in
        [("x,lat", "either x and y"), ("x,y,x", "twice"), ("x,y,up", "none of"), ("lat=Briete", "`Breite`")]
    {
        assert!(with(&text, list).unwrap_err().contains(cause));
    }
}

#[test]
fn heights_and_speeds_are_not_widths() {
    made(metres("x,y,elevation,speed", |at| format!("{},{},{},30", at.x, at.y, at.z))).gives_the_oval().says("`speed`");
    let widths = |header| made(metres(header, |at| format!("{},{},5,5", at.x, at.y)));
    assert_eq!(widths("x,y,time,speed").course.file.road[0].width, Some(16.0));
    assert_eq!(widths("x,y,rechts,links").says("taken for the widths").course.file.road[0].width, Some(10.0));
}

#[test]
fn a_line_with_y_up_is_laid_flat() {
    let text = metres("x,y,z", |at| format!("{},{},{}", at.x, at.z, -at.y));
    let z_up = made(metres("x,y,z", |at| format!("{},{},{}", at.x, at.y, at.z))).gives_the_oval().says_nothing();
    assert_eq!(made(&text).says("--up z").course.file, z_up.course.file);
    let with = |up| attempt(&text, |settings| settings.up = Some(up)).unwrap();
    assert_eq!(with(UpAxis::Y).says_nothing().course.file, z_up.course.file);
    assert!(with(UpAxis::Z).climb() > 100.0);
}

#[test]
fn thousands_are_told_from_decimals() {
    let grouped = |x: f64, decimals: usize, [thousands, point]: [&str; 2]| {
        let mut text = format!("{x:.decimals$}").replace('.', point);
        text.insert_str(1, if x.round() >= 1000.0 { thousands } else { "" });
        text
    };
    for decimals in [0, 2, 3] {
        let write = |marks| {
            let number = |x: f64| grouped(x, decimals, marks);
            made(metres("x;y", |at| format!("{};{}", number(at.x + 1100.0), number(at.y + 500.0)))).course.file
        };
        for marks in [[",", "."], [".", ","], ["\u{a0}", ","], ["'", "."]] {
            assert_eq!(write(marks), write(["", "."]), "{marks:?}");
        }
    }
}
