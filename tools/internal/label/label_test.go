package label

import (
	"errors"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"seelatch/engine/learn"
)

// The samples all put one écrou at the same place in a photo of 200x100.
const (
	vocSample = `<annotation>
<size><width>200</width><height>100</height></size>
<object><name>écrou</name><difficult>0</difficult>
<bndbox><xmin>21</xmin><ymin>11</ymin><xmax>100</xmax><ymax>50</ymax></bndbox>
<part><name>hole</name><bndbox><xmin>40</xmin><ymin>20</ymin><xmax>50</xmax><ymax>30</ymax></bndbox></part></object>
</annotation>
`
	yoloSample = "1 0.3 0.3 0.4 0.4\n"
	yamlSample = "path: C:\\Users\\me\\parts\ntrain: ../train/images\nnames:\n  0: bolt\n  1: écrou\n"
	listSample = "bolt\nécrou\n"
	cocoSample = `{"images": [{"id": 7, "file_name": "a.jpg", "width": 200, "height": 100}],
"categories": [{"id": 0, "name": "parts"}, {"id": 3, "name": "écrou"}],
"annotations": [{"image_id": 7, "category_id": 3, "bbox": [20, 10, 80, 40], "iscrowd": 0}]}
`
)

var (
	photoSize = image.Pt(200, 100)
	nut       = learn.Box{Category: "écrou", Rect: image.Rect(20, 10, 100, 50)}
)

type parser func(data []byte) (Annotation, error)

func yoloNamedBy(parse func([]byte) (Classes, error)) parser {
	return func(data []byte) (Annotation, error) {
		classes, err := parse(data)
		if err != nil {
			return Annotation{}, err
		}
		return YOLO([]byte(yoloSample), classes)
	}
}

func yolo(data []byte) (Annotation, error) { return YOLO(data, Classes{0: "bolt", 1: "écrou"}) }

func coco(data []byte) (Annotation, error) {
	entries, err := COCO(data)
	if len(entries) == 0 {
		return Annotation{}, err
	}
	return entries[0].Annotation, err
}

type sample struct {
	parse parser
	text  string
}

var samples = []sample{
	{VOC, vocSample}, {yolo, yoloSample}, {coco, cocoSample}, {yoloNamedBy(ClassYAML), yamlSample}, {yoloNamedBy(ClassList), listSample},
}

func (s sample) with(pairs ...string) sample {
	return sample{s.parse, strings.NewReplacer(pairs...).Replace(s.text)}
}

func (s sample) gives(t *testing.T, want ...learn.Box) {
	t.Helper()
	annotation, err := s.parse([]byte(s.text))
	if err != nil {
		t.Errorf("%q: %v", s.text, err)
		return
	}
	if got, err := annotation.Place(photoSize, func() int { return 1 }); err != nil || !slices.Equal(got.Boxes, want) {
		t.Errorf("%q gives %v, %v; want %v", s.text, got, err, want)
	}
}

func TestFilesSavedOnWindowsOrAMac(t *testing.T) {
	for _, s := range samples {
		s.gives(t, nut)
		s.with("\n", "\r\n").gives(t, nut)
		s.with("\n", "\r").gives(t, nut)
		s.with("é", "e\u0301").gives(t, nut)
		sample{s.parse, "\ufeff" + s.text + "\n \n"}.gives(t, nut)
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s.text)
		sample{s.parse, wide}.gives(t, nut)
	}
	ansi, _ := charmap.Windows1252.NewEncoder().String(`<?xml version="1.0" encoding="ISO-8859-1"?>` + vocSample)
	sample{VOC, ansi}.gives(t, nut)
	wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + vocSample)
	sample{VOC, wide}.gives(t, nut)
}

func TestExportersDialects(t *testing.T) {
	voc, coco := samples[0], samples[2]
	for _, s := range []sample{
		voc.with(">21<", "> 21.2 <", ">50<", ">49.8<"),
		voc.with(">200<", "><", "<height>100", "<height>0", "<difficult>0", "<difficult>Unspecified"),
		voc.with("<xmin>21", "<xmin>100", "<xmax>100", "<xmax>21"),
		coco.with(`"id": 7`, `"id": "7"`, "[20,", `["20.0",`, `"iscrowd": 0`, `"iscrowd": false`),
		coco.with("200", "400", "100", "200", "[20, 10, 80, 40]", "[40, 20, 160, 80]"), // the photo was made smaller since
		{yolo, "1.0\t3e-1  0.3 0.4 0.4 0.93"},
		{yolo, "1 0.3 0.3 0.4 0.4 17"},                                                                                                           // CVAT's track
		coco.with(`"iscrowd": 0`, `"iscrowd": 1, "segmentation": {"counts": [2010, 40], "size": [100, 200]}, "attributes": {"occluded": false}`), // CVAT's mask
		coco.with(`"iscrowd": 0`, `"attributes": ["red"], "segmentation": null`, `{"images"`, `{"info": "mine", "images"`),
		{yolo, "1 0.1 0.3 0.3 0.1 0.5 0.3 0.3 0.5"},
		{yoloNamedBy(ClassYAML), "nc: 2\nnames: ['no', écrou]"},
		{yoloNamedBy(ClassYAML), `{"names": {"1": "écrou"}}`},
	} {
		s.gives(t, nut)
	}
	hard := nut
	hard.Difficult = true
	voc.with("<difficult>0", "<difficult>1").gives(t, hard)
	coco.with(`"iscrowd": 0`, `"iscrowd": 1`).gives(t, hard)
	coco.with(`"iscrowd": 0`, `"attributes": {"occluded": false, "difficult": true}`).gives(t, hard)
	coco.with("[20, 10, 80, 40]", "[-5, 60, 1e30, 80]").gives(t, learn.Box{Category: "écrou", Rect: image.Rect(0, 60, 200, 100)})
	coco.with("[20, 10, 80, 40]", "[300, 10, 80, 40]").gives(t)
}

func TestBoxesDrawnOnAPhotoLyingOnItsSide(t *testing.T) {
	annotation := Annotation{Width: 200, Height: 100, Objects: []Object{{Category: "a", Box: [4]float64{20, 10, 60, 30}}}}
	for orientation, want := range map[int]image.Rectangle{
		5: image.Rect(10, 20, 30, 60), 6: image.Rect(70, 20, 90, 60), 7: image.Rect(70, 140, 90, 180), 8: image.Rect(10, 140, 30, 180),
	} {
		if got, err := annotation.Place(image.Pt(100, 200), func() int { return orientation }); err != nil || got.Boxes[0].Rect != want || !got.Turned {
			t.Errorf("orientation %d gives %v, %v; want %v", orientation, got, err, want)
		}
	}
	if _, err := annotation.Place(image.Pt(100, 200), func() int { return 1 }); err == nil {
		t.Error("a photo that was turned after it was labelled is accepted")
	}
}

func TestUprightBoxesWithTheStoredSize(t *testing.T) {
	coco := samples[2]
	labelStudio := coco.with(`{"images"`, `{"info": {"year": 2025, "contributor": "Label Studio"}, "images"`, `"iscrowd"`, `"segmentation": [], "iscrowd"`)
	for name, c := range map[string]struct {
		sample
		size image.Point
		want image.Rectangle
	}{
		"a rectangle":            {labelStudio, image.Pt(100, 200), image.Rect(20, 10, 100, 50)},
		"made smaller since":     {labelStudio, image.Pt(50, 100), image.Rect(10, 5, 50, 25)},
		"a polygon":              {labelStudio.with("[]", "[[20, 10, 100, 10, 100, 50]]"), image.Pt(100, 200), image.Rect(10, 20, 50, 100)},
		"only the boxes tell it": {coco.with("[20, 10,", "[10, 120,"), image.Pt(100, 200), image.Rect(10, 120, 90, 160)},
	} {
		annotation, err := c.parse([]byte(c.text))
		if err != nil {
			t.Fatal(err)
		}
		got, err := annotation.Place(c.size, func() int { return 6 })
		if err != nil || got.Turned || got.Boxes[0].Rect != c.want {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestWaysToSayThatThereAreOthers(t *testing.T) {
	voc, coco := samples[0], samples[2]
	incomplete := []sample{
		voc.with("<size>", "<incomplete> Yes </incomplete><size>"),
		voc.with("</annotation>", "<incomplete/></annotation>"),
		coco.with(`"id": 7,`, `"id": 7, "incomplete": true,`),
		coco.with(`"id": 7,`, `"id": 7, "not_exhaustive_category_ids": [3],`),
		{yolo, "#  Incomplete\r\n" + yoloSample},
	}
	for _, s := range slices.Delete(slices.Clone(samples), 1, 2) { // a YOLO file has no names
		incomplete = append(incomplete, s.with("écrou", "écrou+others"), s.with("écrou", "écrou + Others"))
	}
	complete := append(slices.Clone(samples),
		voc.with("<size>", "<incomplete>0</incomplete><size>"),
		coco.with(`"id": 7,`, `"id": 7, "incomplete": false, "not_exhaustive_category_ids": [],`),
		coco.with(`"parts"`, `"parts+others"`), // no box has that class
		sample{yolo, "# not incomplete\n" + yoloSample})
	for want, group := range map[bool][]sample{true: incomplete, false: complete} {
		for _, s := range group {
			s.gives(t, nut)
			if got, _ := s.parse([]byte(s.text)); got.Incomplete != want {
				t.Errorf("%q: incomplete is %v", s.text, got.Incomplete)
			}
		}
	}
	for _, name := range []string{"others", "A+", "nuts and others"} {
		voc.with("écrou", name).gives(t, learn.Box{Category: name, Rect: nut.Rect})
	}
}

func TestWrittenVOCReadsBack(t *testing.T) {
	want := Annotation{Width: 200, Height: 100, Incomplete: true, Absent: []string{"<bolt>"},
		Objects: []Object{{Category: "nuts & co", Box: [4]float64{0, 5, 200, 33}}, {Category: "a", Box: [4]float64{0, 0, 2, 2}, Difficult: true}}}
	data, err := EncodeVOC("a.jpg", want)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := VOC(data); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s gives %+v, %v", data, got, err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	voc, coco := samples[0], samples[2]
	for _, c := range []struct {
		sample
		want string
	}{
		{voc.with(">21<", ">21,5<"), `object 1: bndbox xmin: "21,5" is not a number`},
		{voc.with("<ymax>50</ymax>", ""), "ymax"},
		{voc.with("</annotation>", ""), "line 7"},
		{voc.with("écrou", ""), "no name"},
		{voc.with(">21<", ">0.1<", ">11<", ">0.1<", "<xmax>100", "<xmax>0.5", "<ymax>50", "<ymax>0.5"), "needs pixels"},
		{sample{VOC, ""}, "no XML"},
		{sample{yolo, "\n2 0.3 0.3 0.4 0.4"}, "line 2: class 2 is not among the 2 names"},
		{sample{yolo, "1 60 30 80 40"}, "not pixels"},
		{sample{yolo, "1 60 30 80 40 7"}, "not pixels"},
		{sample{yolo, "1 0.3 0.3 0.4 0.4 22.5"}, "found 6 values"},
		{voc.with("écrou", "+others"), "needs the category before it"},
		{voc.with("<size>", "<incomplete>ja</incomplete><size>"), `incomplete is "ja"`},
		{coco.with(`"id": 7,`, `"id": 7, "incomplete": 2,`), `image "7": incomplete is "2"`},
		{sample{yolo, "1 0.3 0.3 0.4"}, "found 4 values"},
		{sample{yolo, "1 0.3 NaN 0.4 0.4"}, `"NaN"`},
		{sample{yoloNamedBy(ClassList), "bolt\n\xe9crou"}, "save it as UTF-8"},
		{sample{yoloNamedBy(ClassList), "\nbolt\nnut"}, "line 1"},
		{sample{yoloNamedBy(ClassYAML), "names: [null, a, b]"}, "no name"},
		{sample{yoloNamedBy(ClassYAML), "names:\n 0: a\n 0: b"}, "already defined"},
		{sample{yoloNamedBy(ClassYAML), yamlSample + "kpt_shape: [4, 2]"}, "key points"},
		{coco.with(`"category_id": 3`, `"category_id": 4`), `annotation 1: no category has the id "4"`},
		{coco.with(`"image_id": 7`, `"image_id": 8`), `no image has the id "8"`},
		{coco.with(", 40]", "]"), "bbox has 3 values"},
		{coco.with("0}]}", "0},]}"), "line 3"},
	} {
		if _, err := c.parse([]byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v, want one line with %q", c.text, err, c.want)
		}
	}
	for _, s := range []sample{{VOC, "<svg/>"}, {coco.parse, `{"title": "a.jpg"}`}, {yoloNamedBy(ClassYAML), "lr: 0.1"}} {
		if _, err := s.parse([]byte(s.text)); !errors.Is(err, ErrOtherFormat) {
			t.Errorf("%q: got %v", s.text, err)
		}
	}
}

// fuzz checks that whatever parses gives boxes that are named and lie in the photo.
func fuzz(f *testing.F, s sample) {
	f.Helper()
	f.Add([]byte(s.text))
	f.Add([]byte(s.text[:len(s.text)/2]))
	f.Add([]byte(s.with("0", "9e307", "1", "-1").text))
	f.Fuzz(func(t *testing.T, data []byte) {
		annotation, err := s.parse(data)
		if err != nil {
			return
		}
		placed, _ := annotation.Place(photoSize, func() int { return 6 })
		for _, box := range placed.Boxes {
			if box.Category == "" || box.Rect.Empty() || !box.Rect.In(image.Rectangle{Max: photoSize}) {
				t.Errorf("got %+v", box)
			}
		}
	})
}

func FuzzVOC(f *testing.F)       { fuzz(f, samples[0]) }
func FuzzYOLO(f *testing.F)      { fuzz(f, samples[1]) }
func FuzzCOCO(f *testing.F)      { fuzz(f, samples[2]) }
func FuzzClassYAML(f *testing.F) { fuzz(f, samples[3]) }
func FuzzClassList(f *testing.F) { fuzz(f, samples[4]) }
