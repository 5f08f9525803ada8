//! Tests the CSV reader: dialects, tile flips, markers and error locations.

use std::path::Path;

use treize::map::csv::{Csv, Source};
use treize::map::{MarkerKind, Markers, TileSize};
use treize::prelude::*;

fn read_grid(source: impl Source) -> Result<Vec<Vec<i32>>, Error> {
    let mut csv = Csv::new("MAP.CSV", source)?;
    let mut rows = vec![Vec::new(); csv.size().y as usize];
    csv.for_each(&mut |cell, number| {
        assert_eq!(rows[cell.y as usize].len(), cell.x as usize);
        rows[cell.y as usize].push(number);
        Ok(())
    })?;
    assert!(rows.iter().all(|row| row.len() == csv.size().x as usize));
    Ok(rows)
}

fn read_map(text: &str) -> Result<TileMap, Error> {
    let tiles = TileSet::from_fn(TileSize::Eight, 4, |_, _, row| row.fill(1))?;
    TileMap::from_csv(&mut Csv::new("MAP.CSV", text.as_bytes())?, &tiles)
}

/// A source that reads one byte at a time, so that every offset is a buffer boundary.
struct SingleByteSource<'a>(&'a [u8]);

impl Source for SingleByteSource<'_> {
    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<usize, Error> {
        self.0.read_at(offset, &mut buffer[..1])
    }
}

const DIALECTS: [&[u8]; 22] = [
    b"1,20,3\n-1,5,6\n",
    b"1,20,3\r-1,5,6",
    b"\xEF\xBB\xBF1;20;3\r\n-1;5;6\r\n",
    b"1\t20\t3\n-1\t5\t6\n",
    b"\"1\",\"20\",\" 3 \"\n\"-1\",5,6\n",
    b"\n,,\n1,20,3\r\r\n \t\n-1,5,6\n,,\n\n",
    b"1,20,3,\n-1,5,6",
    b"1,20,3,\n\n-1,5,6,\n,,,\n",
    b"\xCEle, du nord;;\r\n;;\r\n1;20;3\r\n-1;5;6\r\n",
    b"Level 1\n\"Two\nlines, \"\"quoted\"\"\",,\n1,20,3\n-1,5,6",
    b"A 5\" disk\n1,20,3\n-1,5,6",
    b"sep=;\r\n1;20;3\r\n-1;5;6\r\n",
    b"\"sep=|\"\n1|20|3\n-1|5|6\n",
    b",,,,\n,1,20,3,,\n,-1,5,6\n",
    b"  1, 20,\t3,\n -1 , 5 , 6 ,\n",
    b" 1 20  3 \n-1  5\t6\n",
    b"Level 2\n1 20 3\n-1 5 6\n",
    b"# a, b, 3\n1,20,3\n# \"the floor\n-1,5,6\n",
    b"+1,020,003\n-01,5,6\r\n\x1A",
    b"1.0,20.00,3\n-1.0,5,6\n",
    b"1,0;20,00;3\n-1;5;6\n",
    b"1\t 20 \t3\t\n-1\t5\t6\t\t",
];

#[test]
fn all_csv_dialects_parse_to_same_cells() {
    for text in DIALECTS {
        let expected = Ok(vec![vec![1, 20, 3], vec![-1, 5, 6]]);
        assert_eq!(read_grid(text), expected, "{}", text.escape_ascii());
        assert_eq!(read_grid(SingleByteSource(text)), expected, "{}", text.escape_ascii());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn island_csv_dialects_parse_to_same_cells_with_shared_files() {
    let maps_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/maps");
    let clean = std::fs::read_to_string(maps_directory.join("island.csv"))
        .expect("this test needs ../shared");
    let numbers = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
    let expected: Vec<Vec<i32>> = clean.lines().map(numbers).collect();
    for dialect in ["padded.csv", "quoted.csv", "semicolons-bom-crlf.csv", "tabs.txt", "titled.csv"]
    {
        let bytes = std::fs::read(maps_directory.join(format!("island-{dialect}"))).unwrap();
        assert_eq!(read_grid(&*bytes).as_ref(), Ok(&expected), "{dialect}");
    }
}

#[test]
fn tiled_high_bits_decode_as_flips() {
    let map = read_map("0,-1,-2147483645\n1073741825,536870914,-536870909\n").unwrap();
    let expected = [
        Tile::new(0),
        Tile::EMPTY,
        Tile::new(3).flip_x(true),
        Tile::new(1).flip_y(true),
        Tile::new(2).flip_diagonal(true),
        Tile::new(3).flip_diagonal(true).flip_x(true).flip_y(true),
    ];
    assert_eq!(map.tiles().collect::<Vec<_>>(), expected);
}

#[test]
fn csv_error_reports_row_and_column() {
    for (text, row, column, cause) in [
        ("1,2,3\n1,2\n", 2, 3, "shorter"),
        ("Title\n\n1,2,3\n1,2,\n", 4, 3, "shorter"),
        ("1;2\n\n;\n1;2\n", 3, 1, "row of empty cells"),
        ("\t1\t2\n\t\t\n\t1\t2\n", 2, 2, "row of empty cells"),
        ("1\n\"\"\n2\n", 2, 1, "row of empty cells"),
        ("\r\n1,2,\r\n2147483649,1\r\n", 2, 3, ".tmx"),
        ("<data encoding=\"csv\">\n1,2,\n2,1\n</data>\n", 2, 3, ".tmx"),
        ("1,\n2,\n3", 1, 2, ".tmx"),
        ("1,2\n1,2,3\n", 2, 3, "longer"),
        ("1,2,3\n1,,3\n", 2, 2, "empty"),
        ("1,2,3\n,2,3\n", 2, 1, "empty"),
        (",2,3\n1,2,3\n", 1, 1, "empty"),
        ("1,2,3\n1,grass,3\n", 2, 2, "not an integer"),
        ("grass,2,3\n1,2,3\n", 1, 1, "not an integer"),
        ("1,2\n#REF!,2\n", 2, 1, "not an integer"),
        ("1,2\n1,-\n", 2, 2, "not an integer"),
        ("1,2\n1,2 3\n", 2, 2, "not an integer"),
        ("1,2\n1,2.5\n", 2, 2, "not an integer"),
        ("1;2\n1;1.000\n", 2, 2, "plain digits"),
        ("1;2\n1;1,000\n", 2, 2, "plain digits"),
        ("1,2\n1,-2.14748E+09\n", 2, 2, "plain digits"),
        ("1,2\n1;2\n", 2, 1, "separator changes"),
        ("sky,sky,sky\n1,2,3\n", 1, 1, "if this is a title"),
        ("1,2;3,0x\n1,2,3,0\n", 1, 1, "if this is a title"),
        ("x 2 3\n1 2 3\n", 1, 1, "if this is a title"),
        ("1,2\n1,4\n", 2, 2, "no such tile"),
        ("1,2\n-2,1\n", 2, 1, "no such tile"),
        ("1,268435457\n", 1, 2, "60 degrees"),
        ("1,2147483649\n", 1, 2, "Export As"),
        ("1,99999999999999999999999\n", 1, 2, "too large"),
        ("1,2\n1,\"2\n1,2\n", 2, 2, "never closed"),
        ("1\0,\x002\0\n\0", 1, 1, "UTF-16"),
        ("\"1,2\"\n\"1,2\"\n", 1, 1, "no row has integers"),
        ("", 1, 1, "no row has integers"),
        (&"1,".repeat(2049), 1, 2049, "2048 columns"),
        (&"1\n".repeat(2049), 2049, 1, "2048 rows"),
        (&"\n".repeat(70_000), 65535, 1, "65535 lines"),
    ] {
        let error = read_map(text).err().unwrap_or_else(|| panic!("{text:?} was read")).to_string();
        let location = format!("MAP.CSV, row {row}, column {column}: ");
        assert!(error.starts_with(&location) && error.contains(cause), "{text:.40?}: {error}");
    }
    assert_eq!(read_map(&"1,".repeat(2048)).unwrap().cells().right, 2048);
    assert_eq!(read_map(&"1\n".repeat(2048)).unwrap().cells().bottom, 2048);
}

#[test]
fn source_read_error_is_propagated() {
    struct FailingSource;
    impl Source for FailingSource {
        fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<usize, Error> {
            if offset < 8 { (&b"1,2\n3,4\n"[..]).read_at(offset, buffer) } else { Err(READ_ERROR) }
        }
    }
    const READ_ERROR: Error = Error::Limit("broken");
    assert_eq!(read_grid(FailingSource), Err(READ_ERROR));
}

#[test]
fn mutated_csv_result_is_independent_of_buffer_size() {
    let (mut rng, mut read) = (Rng::new(13), 0);
    for _ in 0..50_000 {
        let mut text = rng.pick(&DIALECTS).unwrap().to_vec();
        for _ in 0..rng.range(1..4) {
            let offset = rng.below(text.len() as u32) as usize;
            let random_byte = rng.next_u32() as u8;
            let byte = *rng.pick(&[b",;\t \"\r\n-.#09\0", &[random_byte][..]].concat()).unwrap();
            match rng.below(3) {
                0 => text[offset] = byte,
                1 => text.insert(offset, byte),
                _ => drop(text.remove(offset)),
            }
        }
        let buffered_result = read_grid(&*text);
        assert_eq!(buffered_result, read_grid(SingleByteSource(&text)), "{}", text.escape_ascii());
        read += u32::from(buffered_result.is_ok());
    }
    assert!((5_000..45_000).contains(&read), "{read} were read");
}

#[test]
fn markers_from_csv_have_kind_and_position() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Door;
    impl MarkerKind for Door {
        fn from_number(number: u16) -> Option<Self> {
            (number == 3).then_some(Self)
        }
    }
    let read = |text: &str| {
        Markers::<Door>::from_csv(&mut Csv::new("DOORS.CSV", text.as_bytes())?, TileSize::Eight)
    };
    let doors = read("-1,-1,3\n-2147483645,-1,-1\n").unwrap();
    let actual: Vec<_> = doors.iter().map(|door| (door.cell, door.area, door.mirrored)).collect();
    let first = (Point::new(2, 0), Rect::new(16, 0, 8, 8), false);
    assert_eq!(actual, [first, (Point::new(0, 1), Rect::new(0, 8, 8, 8), true)]);
    assert!(read("-1,-1\n").unwrap().is_empty());
    let error = read("3,2\n").err().unwrap().to_string();
    assert!(error.starts_with("DOORS.CSV, row 1, column 2: no marker"), "{error}");
}

#[test]
fn interior_rows_of_empty_cells_return_error() {
    let error: String =
        read_grid(&b"7,7,7,7,7\n,,,,\n,,,,\n,,,,\n0,0,0,0,0\n"[..]).unwrap_err().to_string();
    assert!(error.starts_with("MAP.CSV, row 2, column 1: this row of empty cells"), "{error}");
}

#[test]
fn tmx_layer_data_returns_error() {
    let error: String = read_grid(&b"0,0,0,0,\n0,0,8,0,\n1,1,1,1"[..]).unwrap_err().to_string();
    assert!(error.contains(".tmx file, whose tiles count from 1"), "{error}");
    for text in ["0,8,\n1,1,\n", "0,8,\n1,1,", "0,8\n1,1", "0;8;\n1;1"] {
        assert_eq!(read_grid(text.as_bytes()), Ok(vec![vec![0, 8], vec![1, 1]]), "{text:?}");
    }
}
